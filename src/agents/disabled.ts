import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from '../error.ts';
import { isInside, readText, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { isRecord, mappingOf, parseJson, stringOf } from '../text/record.ts';
import { agentHome, type SkillsRoot } from './agents.ts';

/** The agents whose settings can switch a skill off. */
export const switchableAgents = ['claude-code', 'codex'] as const;
export type SwitchableAgent = (typeof switchableAgents)[number];

/**
 * The names of the scope's skills that are switched off, each with the agents that it is off for. No parser is loaded
 * unless a settings file mentions an override.
 *
 * @example (await disabledSkills(context, scope)).get('pdf') // ['claude-code']
 */
export async function disabledSkills(context: Context, scope: SkillsRoot): Promise<Map<string, SwitchableAgent[]>> {
  const disabled = new Map<string, SwitchableAgent[]>();
  const settings = readClaudeSettings(context, scope.kind === 'project' ? scope.root : undefined);
  const overrides = mergedSetting(settings, 'skillOverrides');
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

/**
 * The settings files of a Claude Code started in a folder, weakest first; without a folder, those that hold everywhere.
 * Of the repository root's files, only the local one reaches into subfolders.
 */
export function claudeSettingsPaths(context: Context, folder: string | undefined): string[] {
  const inProject = (cwd: string) => [
    join(cwd, '.claude/settings.json'),
    join(cwd, '.claude/settings.local.json'),
    join(foldersUpToGitRoot({ cwd, home: context.home }).at(-1)!, '.claude/settings.local.json'),
  ];
  return [
    ...new Set([
      join(agentHome(context, 'claude-code'), 'settings.json'),
      ...(folder ? inProject(realPath(folder)) : []),
      join(claudeManagedFolder(context), 'managed-settings.json'),
    ]),
  ];
}

export interface ClaudeSettings {
  file: string;
  /** `undefined` if Claude Code ignores the file: it takes strict JSON only, with no comments. */
  values: Record<string, unknown> | undefined;
}

export function readClaudeSettings(context: Context, folder: string | undefined): ClaudeSettings[] {
  return claudeSettingsPaths(context, folder).flatMap((file) => {
    const text = readText(file);
    return text?.trim() ? [{ file, values: parseStrictly(text) }] : [];
  });
}

/** For after an edit that will have no effect. */
export function warnIfIgnored(context: Context, edited: readonly string[]): void {
  for (const { file, values } of readClaudeSettings(context, context.cwd)) {
    if (!values && edited.includes(file))
      context.warn(`Claude Code ignores all of ${file} until its comments and trailing commas are taken out`);
  }
}

/** A JSON object, or `undefined` for any other text. */
export function parseStrictly(text: string | undefined): Record<string, unknown> | undefined {
  const value = parseJson(text ?? 'null');
  return isRecord(value) ? value : undefined;
}

/** One mapping of the settings, such as `skillOverrides`, merged over the files, with the file that decides each key. */
export function mergedSetting(settings: ClaudeSettings[], key: string): Map<string, { value: unknown; file: string }> {
  return new Map(
    settings.flatMap(({ file, values }) =>
      Object.entries(mappingOf(values?.[key])).map(([name, value]) => [name, { value, file }] as const),
    ),
  );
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

/** A top-level table of Codex's settings. A broken file is a warning: it must not stop a report on skills. */
export async function codexTable(context: Context, name: string): Promise<Record<string, unknown>> {
  const file = codexConfigPath(context);
  const text = readText(file);
  if (!text || !new RegExp(`^[ \\t[]*["']?${name}\\b`, 'm').test(text)) return {};
  const { parseToml } = await import('../settings/edit-toml.ts');
  try {
    return mappingOf(parseToml(file, text)[name]);
  } catch (error) {
    if (!hasCode(error, 'invalid_settings')) throw error;
    context.warn(error.message);
    return {};
  }
}

/** Codex's switches in order; a later one beats an earlier one. It reads none from a project's settings. */
export async function codexSwitches(context: Context): Promise<CodexSwitch[]> {
  const { config } = await codexTable(context, 'skills');
  return Array.isArray(config) ? config.map((entry) => readCodexSwitch(context, entry)) : [];
}

export function readCodexSwitch(context: Context, entry: unknown): CodexSwitch {
  const { name, path, enabled } = mappingOf(entry);
  const absolute = (written: string) =>
    resolve(
      agentHome(context, 'codex'),
      written.replace(/^~(?=\/)/, () => context.home),
    );
  return {
    name: stringOf(name),
    path: typeof path === 'string' ? realPath(absolute(path)) : undefined,
    enabled: enabled !== false,
  };
}
