import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from '../error.ts';
import { isInside, readText, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { isRecord } from '../text/record.ts';
import { agentHome } from './agents.ts';
import type { Scope } from './scope.ts';

/** The agents whose settings can switch a skill off. */
export const switchableAgents = ['claude-code', 'codex'] as const;
export type SwitchableAgent = (typeof switchableAgents)[number];

/**
 * The names of the scope's skills that are switched off, each with the agents that it is off for. No parser is loaded
 * unless a settings file mentions an override.
 *
 * @example (await disabledSkills(context, scope)).get('pdf') // ['claude-code']
 */
export async function disabledSkills(context: Context, scope: Scope): Promise<Map<string, SwitchableAgent[]>> {
  const disabled = new Map<string, SwitchableAgent[]>();
  const overrides = await claudeOverrides(context, scope.kind === 'project' ? scope.root : undefined);
  for (const [name, { value }] of overrides) if (value === 'off') disabled.set(name, ['claude-code']);

  const homes = [
    scope.sharedFolder,
    scope.kind === 'project' ? join(scope.root, '.codex') : agentHome(context, 'codex'),
  ];
  const codex = new Map<string, boolean>();
  for (const { name, path, enabled } of await codexSwitches(context)) {
    if (name !== undefined) codex.set(name, enabled);
    else if (path && homes.some((home) => isInside(realPath(home), path))) codex.set(basename(dirname(path)), enabled);
  }
  for (const [name, enabled] of codex) if (!enabled) disabled.set(name, [...(disabled.get(name) ?? []), 'codex']);
  return disabled;
}

/** Where an organisation puts the settings and skills that Claude Code's users cannot override. */
export function claudeManagedFolder(context: Context): string {
  const system: Partial<Record<string, string>> = {
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'C:\\Program Files\\ClaudeCode',
  };
  return context.env.SKILLMOAT_CLAUDE_MANAGED_DIR || (system[process.platform] ?? '/etc/claude-code');
}

/** Claude Code's settings files, weakest first. */
export function claudeSettingsPaths(context: Context, projectRoot: string | undefined): string[] {
  return [
    join(agentHome(context, 'claude-code'), 'settings.json'),
    ...(projectRoot ? ['settings.json', 'settings.local.json'].map((name) => join(projectRoot, '.claude', name)) : []),
    join(claudeManagedFolder(context), 'managed-settings.json'),
  ];
}

/** One mapping of Claude Code's settings, merged over its files, with the file that decides each key. */
export async function claudeSetting(
  context: Context,
  projectRoot: string | undefined,
  key: string,
): Promise<Map<string, { value: unknown; file: string }>> {
  const merged = new Map<string, { value: unknown; file: string }>();
  for (const file of claudeSettingsPaths(context, projectRoot)) {
    const text = readText(file);
    if (!text?.includes(key)) continue;
    const { parseSettings } = await import('../settings/settings-file.ts');
    const mapping = orWarn(context, () => parseSettings(file, text)[key]);
    if (isRecord(mapping)) for (const [name, value] of Object.entries(mapping)) merged.set(name, { value, file });
  }
  return merged;
}

/** `skillOverrides` by skill name: `on`, `off`, `name-only` or `user-invocable-only`. */
export function claudeOverrides(context: Context, projectRoot: string | undefined) {
  return claudeSetting(context, projectRoot, 'skillOverrides');
}

/** One `[[skills.config]]` entry. `path` is a SKILL.md, with links resolved. */
export interface CodexSwitch {
  name?: string;
  path?: string;
  enabled: boolean;
}

export function codexConfigPath(context: Context): string {
  return join(agentHome(context, 'codex'), 'config.toml');
}

/** Codex's switches in order; a later one beats an earlier one. */
export async function codexSwitches(context: Context): Promise<CodexSwitch[]> {
  const file = codexConfigPath(context);
  const text = readText(file);
  if (!text || !/^[ \t[]*["']?skills\b/m.test(text)) return [];
  const { parseToml } = await import('../settings/edit-toml.ts');
  const skills = orWarn(context, () => parseToml(file, text).skills);
  const entries: unknown[] = isRecord(skills) && Array.isArray(skills.config) ? skills.config : [];
  return entries.map((entry) => readCodexSwitch(context, entry));
}

export function readCodexSwitch(context: Context, entry: unknown): CodexSwitch {
  const { name, path, enabled } = isRecord(entry) ? entry : {};
  const absolute = (written: string) =>
    resolve(
      agentHome(context, 'codex'),
      written.replace(/^~(?=\/)/, () => context.home),
    );
  return {
    name: typeof name === 'string' ? name : undefined,
    path: typeof path === 'string' ? realPath(absolute(path)) : undefined,
    enabled: enabled !== false,
  };
}

/** Another program's broken settings must not stop a report on skills. */
export function orWarn<T>(context: Context, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!hasCode(error, 'invalid_settings')) throw error;
    context.warn(error.message);
    return undefined;
  }
}
