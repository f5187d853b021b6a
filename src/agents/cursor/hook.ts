import { asList, asText, mappingOf, parseJson } from '../../text/record.ts';
import { pathIn, readHookJson, type EventReaders, type ToolReaders } from '../formats/hook-json.ts';
import { slashMentions } from '../formats/slash-mentions.ts';
import { folderOfCall, translateCall, type ToolTranslations } from '../formats/translated-call.ts';
import type { HookDialect } from '../hook-events.ts';

type Input = Record<string, unknown>;

const camelCase = /^[a-z]/;
/** On Windows a workspace is given as `/c:/folder`. */
const slashBeforeDrive = /^\/(?=[a-z]:)/i;
const manifest = /[\\/]SKILL\.md$/;

const translations: ToolTranslations = { Shell: ['Bash'], Task: ['Agent'], StrReplace: ['Edit'] };

const tools: ToolReaders = {
  Delete: (input) => ({ kind: 'write', paths: [pathIn(input)], losses: new Map([[pathIn(input), 'delete']]) }),
};

const events: EventReaders = {
  sessionStart: () => ({ type: 'session-start', how: 'new' }),
  beforeSubmitPrompt: ({ prompt, attachments }) => ({
    type: 'prompt',
    text: asText(prompt),
    continuesTurn: false,
    skillNames: slashMentions(asText(prompt)),
    manifestPaths: asList(attachments)
      .map((attachment) => pathIn(mappingOf(attachment)))
      .filter((path) => manifest.test(path)),
  }),
  subagentStart: () => ({ type: 'subagent-start' }),
  // Nothing names an MCP tool's server.
  preToolUse(input) {
    const [name, given] = [asText(input.tool_name).replace(/^MCP:/, 'mcp__server__'), argumentsOf(input)];
    return { type: 'tool-call', call: translateCall(name, { content: given.contents, ...given }, translations, tools) };
  },
};

export const cursorHook: HookDialect = {
  // It runs a call that `preToolUse` asks about.
  canAsk: false,
  loadsSkillsByReading: true,
  onlyPromptsNameTurns: true,
  guest: {
    hosts: ['claude-code'],
    recognises: (input) => 'cursor_version' in input || camelCase.test(asText(input.hook_event_name)),
  },
  read(input, env) {
    const event = readHookJson(input, events);
    if (!event) return undefined;
    const field = (key: string) => asText(input[key]) || undefined;
    const folder = (path: unknown) => asText(path).replace(slashBeforeDrive, '') || undefined;
    // The user's hooks run in `~/.cursor`, which says nothing of the project.
    const startedIn = folder(asList(input.workspace_roots)[0]) ?? folder(env.CURSOR_PROJECT_DIR) ?? folder(event.cwd);
    return {
      ...event,
      session: field('subagent_id') ?? field('conversation_id') ?? event.session,
      parentSession: field('parent_conversation_id') ?? field('parent_agent_id'),
      startedIn,
      cwd: folderOfCall(folder(event.cwd) ?? startedIn, folder(argumentsOf(input).working_directory)),
      turn: event.type === 'prompt' ? (field('generation_id') ?? new Date().toISOString()) : undefined,
    };
  },
  answer: ({ type }, { reason }) =>
    type === 'prompt'
      ? { continue: false, user_message: reason }
      : { permission: 'deny', user_message: reason, agent_message: reason },
  parentKeys: [],
};

/** An MCP tool's arguments can come as JSON text. */
function argumentsOf({ tool_input }: Input): Input {
  return mappingOf(typeof tool_input === 'string' ? parseJson(tool_input) : tool_input);
}
