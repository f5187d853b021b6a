import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { mappingOf } from '../../text/record.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { entriesOf } from '../candidates.ts';
import { settingsMentioning } from '../formats/json-settings.ts';
import type { SwitchReader } from '../switches.ts';
import { openCodeSettingsFiles } from './settings.ts';

export const openCodeSwitches: SwitchReader = {
  async offIn(context, scope) {
    const rules = await skillRules(context, scope.kind === 'project' ? scope.root : undefined);
    if (rules.length === 0) return [];
    const names = [...rules.map(({ pattern }) => pattern), ...entriesOf(scope.sharedFolder).map(({ name }) => name)];
    return [...new Set(names)].filter((name) => !name.includes('*') && denierOf(rules, name));
  },
  async here(context) {
    const rules = await skillRules(context, context.cwd);
    return (name) => (denierOf(rules, name) ? 'off' : 'on');
  },
};

export interface SkillRule {
  pattern: string;
  action: unknown;
  file: string;
}

/** `permission.skill` is a table by pattern, or one word for every skill. */
export function skillTable(settings: Settings): Settings {
  const { skill } = mappingOf(settings.permission);
  return typeof skill === 'string' ? { '*': skill } : { ...mappingOf(skill) };
}

/** As OpenCode merges them: a pattern keeps the place of its first mention, and takes the action of its last. */
export async function skillRules(context: Context, project: string | undefined): Promise<SkillRule[]> {
  const rules = new Map<string, SkillRule>();
  for (const { file, values } of await settingsMentioning(context, openCodeSettingsFiles(context, project), '"skill"'))
    for (const [pattern, action] of Object.entries(skillTable(values))) rules.set(pattern, { pattern, action, file });
  return [...rules.values()];
}

/** The last rule that matches counts. */
export function denierOf(rules: SkillRule[], name: string): SkillRule | undefined {
  const rule = rules.findLast(({ pattern }) => matchesWildcard(pattern, name));
  return rule?.action === 'deny' ? rule : undefined;
}
