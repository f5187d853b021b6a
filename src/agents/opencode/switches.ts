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

/** `permission` and each tool in it are a table by pattern, or one word for all. */
export function byPattern(value: unknown): Settings {
  return typeof value === 'string' ? { '*': value } : { ...mappingOf(value) };
}

/**
 * As OpenCode merges them: a pattern keeps the place of its first mention, and takes the action of its last. The same
 * goes for `permission.skill` itself and, among the `tools`, for `*`. That covers every skill but is no switch of one, so
 * only OpenCode's own catalog asks for it.
 */
export async function skillRules(
  context: Context,
  project: string | undefined,
  tools = ['skill'],
): Promise<SkillRule[]> {
  const byTool = new Map<string, Map<string, SkillRule>>();
  const layers = await settingsMentioning(context, openCodeSettingsFiles(context, project), '"permission"');
  for (const { file, values } of layers)
    for (const [tool, value] of Object.entries(byPattern(values.permission))) {
      if (!tools.includes(tool)) continue;
      const rules = byTool.get(tool) ?? byTool.set(tool, new Map()).get(tool)!;
      for (const [pattern, action] of Object.entries(byPattern(value))) rules.set(pattern, { pattern, action, file });
    }
  return [...byTool.values()].flatMap((rules) => [...rules.values()]);
}

/** The last rule that matches counts. */
export function denierOf(rules: SkillRule[], name: string): SkillRule | undefined {
  const rule = rules.findLast(({ pattern }) => matchesWildcard(pattern, name));
  return rule?.action === 'deny' ? rule : undefined;
}
