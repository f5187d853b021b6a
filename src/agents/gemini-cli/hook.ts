import { asList, asText, mappingOf, parseJson } from '../../text/record.ts';
import type { Fields } from '../formats/event-fields.ts';
import { readHookJson, readSessionStart, type EventReaders, type ToolReaders } from '../formats/hook-json.ts';
import { folderOfCall, translateCall, type ToolTranslations } from '../formats/translated-call.ts';
import type { HookDialect, HookEvent, TextReader, ToolCall } from '../hook-events.ts';

/** In a transcript's path, the folder of one project's plans, tool results and typed input. */
export const projectNotes = /^.*[\\/]tmp[\\/][^\\/]+(?=[\\/]chats[\\/])/;

const inFolder = { path: 'dir_path' };
const translations: ToolTranslations = {
  run_shell_command: ['Bash'],
  read_file: ['Read'],
  read_many_files: ['ReadManyFiles'],
  list_directory: ['LS', inFolder],
  glob: ['Glob', inFolder],
  grep_search: ['Grep', inFolder],
  search_file_content: ['Grep', inFolder],
  write_file: ['Write'],
  replace: ['Edit', { replace_all: 'allow_multiple' }],
  web_fetch: ['WebFetch'],
  google_web_search: ['WebSearch'],
  activate_skill: ['Skill', { skill: 'name' }],
  invoke_agent: ['Agent', { subagent_type: 'agent_name' }],
  ask_user: ['AskUserQuestion'],
  write_todos: ['TodoWrite'],
  update_topic: ['TodoWrite'],
  complete_task: ['ReportFindings'],
  read_background_output: ['BashOutput'],
  list_background_processes: ['BashOutput'],
};

const address = /\bhttps?:\/\/\S+/gi;
const closingPunctuation = /[.,;:!?)\]>'"`]{1,8}$/;

const ownTools: ToolReaders = {
  // The addresses are anywhere in a request that is written as prose.
  WebFetch({ url, prompt }) {
    const all = `${asText(url)} ${asText(prompt)}`.match(address) ?? [];
    const [first = '', ...moreUrls] = all.map((each) => each.replace(closingPunctuation, ''));
    return { kind: 'fetch', url: first, moreUrls };
  },
  ReadManyFiles({ include }) {
    const [path = '.', ...morePaths] = asList(include).map(asText);
    return { kind: 'search', path, morePaths };
  },
};

export function readGeminiCall({ tool_name, tool_input, mcp_context }: Fields): ToolCall {
  const { server_name, tool_name: served } = mappingOf(mcp_context);
  const name = server_name ? `mcp__${asText(server_name)}__${asText(served)}` : asText(tool_name);
  const call = translateCall(name, mappingOf(tool_input), translations, ownTools);
  return call.kind === 'fetch' ? { ...call, argument: [call.url, ...(call.moreUrls ?? [])].join(' ') } : call;
}

const attachments = '--- Content from referenced files ---';
const attachedFile = /^Content from @(.+):$/gm;

const events: EventReaders = {
  SessionStart: readSessionStart,
  BeforeAgent({ prompt }) {
    const [text = '', ...files] = asText(prompt).split(attachments);
    const attached = Array.from(files.join('\n').matchAll(attachedFile), ([, path]) => path!);
    return { type: 'prompt', text, continuesTurn: false, skillNames: [], manifestPaths: [], attached };
  },
  BeforeTool: (input) => ({ type: 'tool-call', call: readGeminiCall(input) }),
  AfterTool: (input) => ({ type: 'tool-done', tool: readGeminiCall(input).tool }),
  AfterAgent: () => ({ type: 'turn-end' }),
};

export const geminiHook: HookDialect = {
  canAsk: true,
  loadsSkillsByReading: false,
  onlyPromptsNameTurns: true,
  read(input, _env, readText) {
    const heard = readHookJson(input, events);
    if (!heard) return undefined;
    const lastTyped = () => lastTypedIn(heard, readText);
    const event = { ...heard, lastTypedAt: () => Date.parse(asText(lastTyped().timestamp)) || 0 };
    const time = asText(input.timestamp);
    if (event.type === 'prompt') return { ...event, turn: time };
    if (event.type !== 'tool-call' && event.type !== 'tool-done') return event;

    // A typed `/name` is the same call as the model's, made before the prompt.
    if (event.type === 'tool-call' && event.call.kind === 'skill') {
      const [typed, { name }] = [asText(lastTyped().message), event.call];
      const command = `/${name.replace(/\s+/g, '-')}`;
      if (typed.split(/\s/, 1)[0] === command)
        return { ...event, type: 'typed-skill', name, args: typed.slice(command.length) };
    }
    const chosen = input.tool_name === 'run_shell_command' && mappingOf(input.tool_input).dir_path;
    const callText = JSON.stringify([input.tool_name, input.tool_input]);
    return { ...event, cwd: folderOfCall(event.cwd, chosen), callId: `${time} ${asText(input.tool_name)}`, callText };
  },
  // It ignores Claude Code's shape of answer, and a question shows only its `systemMessage`.
  answer: (_event, { verdict, reason }) => ({
    decision: verdict,
    reason,
    ...(verdict === 'ask' && { systemMessage: reason }),
  }),
  parentKeys: ['sessionId'],
};

/** Only its terminal interface keeps a history of input. Nothing in an event tells that from a headless run. */
function lastTypedIn({ transcript = '', session }: HookEvent, readText: TextReader): Fields {
  const folder = projectNotes.exec(transcript)?.[0];
  const history = asList(folder && parseJson(readText(`${folder}/logs.json`) ?? ''));
  return mappingOf(history.findLast((entry) => mappingOf(entry).sessionId === session));
}
