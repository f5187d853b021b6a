import { asList, asText, mappingOf, stringOf } from '../../text/record.ts';
import { readApplyPatch } from '../formats/apply-patch.ts';
import type { Fields } from '../formats/event-fields.ts';
import { readHookJson, type EventReaders, type ToolReaders } from '../formats/hook-json.ts';
import { folderOfCall, translateCall, type ToolTranslations } from '../formats/translated-call.ts';
import type { HookDialect, ToolCall } from '../hook-events.ts';

// The events are those that `plugin.js` sends.

const inFile = { file_path: 'filePath' };
const translations: ToolTranslations = {
  bash: ['Bash'],
  read: ['Read', inFile],
  lsp: ['Read', inFile],
  list: ['LS'],
  glob: ['Glob'],
  grep: ['Grep'],
  write: ['Write', inFile],
  edit: ['Edit', { ...inFile, old_string: 'oldString', new_string: 'newString', replace_all: 'replaceAll' }],
  webfetch: ['WebFetch'],
  websearch: ['WebSearch'],
  skill: ['Skill', { skill: 'name' }],
  task: ['Agent'],
  question: ['AskUserQuestion'],
  todowrite: ['TodoWrite'],
  plan_enter: ['EnterPlanMode'],
  plan_exit: ['ExitPlanMode'],
  // What it calls in place of a tool that does not exist.
  invalid: ['ToolSearch'],
};

const ownTools: ToolReaders = { apply_patch: ({ patchText }) => readApplyPatch(asText(patchText)) };

/** It names a server's tool `server_tool`, so only the list of servers tells where the server's name ends. */
export function readOpenCodeCall({ tool_name, tool_input, servers, folder }: Fields): ToolCall {
  const own = asText(tool_name);
  const [server] = asList(servers)
    .map(asText)
    .filter((each) => own.startsWith(`${each.replace(/[^\w-]/g, '_')}_`))
    .sort((a, b) => b.length - a.length);
  const isBuiltIn = Object.hasOwn(translations, own) || Object.hasOwn(ownTools, own);
  const name = server && !isBuiltIn ? `mcp__${server}__${own.slice(server.length + 1)}` : own;
  const call = translateCall(name, mappingOf(tool_input), translations, ownTools);
  return call.kind === 'skill' ? { ...call, folder: stringOf(folder) } : call;
}

const events: EventReaders = {
  SessionStart({ parents }) {
    const earlier = asList(parents).map(asText);
    return { type: 'session-start', ...(earlier.length > 0 ? { how: 'continued', parents: earlier } : { how: 'new' }) };
  },
  SubagentStart: () => ({ type: 'subagent-start' }),
  Prompt: ({ prompt, synthetic, attached }) => ({
    type: 'prompt',
    text: asText(prompt),
    continuesTurn: synthetic === true,
    skillNames: [],
    manifestPaths: [],
    attached: asList(attached).map(asText),
  }),
  TypedSkill: ({ name, folder }) => ({ type: 'typed-skill', name: asText(name), folder: stringOf(folder) }),
  LoadCommand: (input) => ({ type: 'load-command', call: readOpenCodeCall(input) }),
  ToolCall: (input) => ({ type: 'tool-call', call: readOpenCodeCall(input) }),
};

export const openCodeHook: HookDialect = {
  // A plugin can only let a call run, or throw.
  canAsk: false,
  loadsSkillsByReading: false,
  read(input) {
    const event = readHookJson(input, events);
    const chosen = input.tool_name === 'bash' && mappingOf(input.tool_input).workdir;
    return event && { ...event, cwd: folderOfCall(event.cwd, chosen) };
  },
  answer: (_event, { reason }) => ({ deny: reason }),
  parentKeys: [],
};
