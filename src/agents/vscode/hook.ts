import { asList, asText, mappingOf } from '../../text/record.ts';
import { readApplyPatch } from '../formats/apply-patch.ts';
import {
  answerHookJson,
  hasClaudeFields,
  readHookJson,
  type EventReaders,
  type ToolReaders,
} from '../formats/hook-json.ts';
import { slashMentions } from '../formats/slash-mentions.ts';
import { namesFor, translateCall, type ToolTranslations } from '../formats/translated-call.ts';
import { isFromCopilot } from '../github-copilot/hook.ts';
import type { HookDialect, ToolCall } from '../hook-events.ts';

type Input = Record<string, unknown>;

const mcpTool = /^mcp_([^_]+)_/;
const absolutePattern = /^([/~]|[a-z]:)/i;

const fileKeys = { file_path: 'filePath', old_string: 'oldString', new_string: 'newString' };

const translations: ToolTranslations = {
  ...namesFor('Bash', 'run_in_terminal send_to_terminal'),
  read_file: ['Read', fileKeys],
  view_image: ['Read', fileKeys],
  list_dir: ['LS'],
  file_search: ['Glob', { pattern: 'query' }],
  ...namesFor('Grep', 'grep_search semantic_search search_workspace_symbols get_errors get_changed_files'),
  create_file: ['Write', fileKeys],
  replace_string_in_file: ['Edit', fileKeys],
  ...namesFor(
    'MultiEdit',
    'multi_replace_string_in_file insert_edit_into_file edit_notebook_file create_directory editFiles',
  ),
  ...namesFor('WebFetch', 'fetch_webpage open_browser_page'),
  skill: ['Skill'],
  runSubagent: ['Agent', { subagent_type: 'agentName' }],
  ...namesFor('Agent', 'search_subagent explore_subagent execution_subagent'),
  ...namesFor('BashOutput', 'get_terminal_output get_task_output await_terminal'),
  kill_terminal: ['KillShell'],
  manage_todo_list: ['TodoWrite'],
  vscode_askQuestions: ['AskUserQuestion'],
};

const tools: ToolReaders = {
  create_and_run_task({ task }) {
    const { command, args } = mappingOf(task);
    return { kind: 'shell', line: [command, ...asList(args)].map(asText).join(' ') };
  },
  Grep({ includePattern }) {
    const pattern = asText(includePattern);
    return { kind: 'search', path: absolutePattern.test(pattern) ? pattern.split('*')[0]! : '.' };
  },
  MultiEdit(input) {
    const files = [input, ...asList(input.replacements).map(mappingOf)].map(({ filePath }) => filePath);
    const paths = [...files, input.dirPath, ...asList(input.files)].map(asText).filter(Boolean);
    // Without its escapes, so that a setting in the new text can be seen.
    return { kind: 'write', paths, patch: JSON.stringify(input).replaceAll('\\', '') };
  },
  apply_patch: ({ input }) => readApplyPatch(asText(input)),
  WebFetch(input) {
    const [url = '', ...moreUrls] = [input.url, input.urls].flat().map(asText).filter(Boolean);
    return { kind: 'fetch', url, moreUrls };
  },
};

const events: EventReaders = {
  SessionStart: () => ({ type: 'session-start', how: 'new' }),
  UserPromptSubmit({ prompt }) {
    const text = asText(prompt);
    return { type: 'prompt', text, continuesTurn: false, skillNames: slashMentions(text), manifestPaths: [] };
  },
  SubagentStart: () => ({ type: 'subagent-start' }),
  PreToolUse: (input) => ({ type: 'tool-call', call: readCall(input) }),
  PostToolUse: ({ tool_name }) => ({ type: 'tool-done', tool: asText(tool_name) }),
  Stop: () => ({ type: 'turn-end' }),
};

export const vscodeHook: HookDialect = {
  canAsk: true,
  loadsSkillsByReading: true,
  onlyPromptsNameTurns: true,
  subagentPromptsUnmarked: true,
  guest: {
    hosts: ['claude-code', 'github-copilot'],
    recognises: (input, env) =>
      !hasClaudeFields(input) &&
      !env.COPILOT_PROJECT_DIR &&
      ('hookEventName' in input ||
        input.tool_name === 'run_in_terminal' ||
        ('timestamp' in input && !isFromCopilot(input, env))),
  },
  read(input) {
    // Its documentation has spelled these two keys in camel case.
    const event = readHookJson({ hook_event_name: input.hookEventName, session_id: input.sessionId, ...input }, events);
    return event?.type === 'prompt' ? { ...event, turn: asText(input.timestamp) || new Date().toISOString() } : event;
  },
  answer: (event, decision) =>
    event.type === 'prompt' ? { continue: false, stopReason: decision.reason } : answerHookJson(event, decision),
  parentKeys: [],
};

function readCall({ tool_name, tool_input }: Input): ToolCall {
  const call = translateCall(
    asText(tool_name).replace(mcpTool, 'mcp__$1__'),
    mappingOf(tool_input),
    translations,
    tools,
  );
  return call.kind === 'fetch' ? { ...call, argument: call.url } : call;
}
