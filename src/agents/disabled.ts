import { basename, dirname, join } from 'node:path';
import { isInside, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { SkillsRoot } from './agents.ts';
import { mergedSetting, readClaudeSettings } from './claude-code/settings.ts';
import { codexSwitches } from './codex/settings.ts';
import { agentHome } from './folders.ts';
import { adapterOf } from './registry.ts';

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
    scope.kind === 'project' ? join(scope.root, '.codex') : agentHome(context, adapterOf('codex')),
  ];
  const codex = new Map<string, boolean>();
  for (const { name, path, enabled } of await codexSwitches(context)) {
    if (name !== undefined) codex.set(name, enabled);
    else if (path && homes.some((home) => isInside(realPath(home), path))) codex.set(basename(dirname(path)), enabled);
  }
  for (const [name, enabled] of codex) if (!enabled) disabled.set(name, [...(disabled.get(name) ?? []), 'codex']);
  return disabled;
}
