import type { UnaskedCalls } from '../formats/unasked-calls.ts';

type Rule = Record<string, string | string[] | number | boolean>;

const editing = ['write_file', 'replace'];

/** The rules of a run. What they allow has the lowest priority, so a rule of the user's that denies it still does. */
export function runPolicy({ edits, fetches, commands, mcpTools }: UnaskedCalls, isPlan: boolean): string {
  const allow = (rule: Rule) => ({ ...rule, decision: 'allow', priority: 0 });
  const toolName = ['activate_skill', ...(edits ? editing : []), ...(fetches ? ['web_fetch'] : [])];
  const shell = { toolName: 'run_shell_command', allowRedirection: edits || commands.includes('') };
  return policyText([
    allow({ toolName }),
    ...commands.map((commandPrefix) => allow(commandPrefix ? { ...shell, commandPrefix } : shell)),
    ...mcpTools.map(([mcpName, tool]) => allow({ mcpName, toolName: tool })),
    // With nobody there, leaving its own plan mode approves every call from then on.
    denial(['enter_plan_mode', 'exit_plan_mode', ...(isPlan ? [...editing, shell.toolName] : [])]),
  ]);
}

export const withoutTools = () => policyText([denial('*')]);

const denial = (toolName: string | string[]) => ({ toolName, decision: 'deny', priority: 999 });

const policyText = (rules: Rule[]) => rules.map((rule) => `[[rule]]\n${tomlPairs(rule)}`).join('\n');

/** These values are written in TOML as in JSON, but for the delete character. */
export function tomlPairs(values: Rule): string {
  return Object.entries(values)
    .map(([key, value]) => `${key} = ${JSON.stringify(value).replaceAll('\x7f', '\\u007f')}\n`)
    .join('');
}
