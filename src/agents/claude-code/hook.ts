import { isRecord, asText } from '../../text/record.ts';
import {
  answerHookJson,
  originOf,
  pathIn,
  readFileCall,
  readHookJson,
  readSessionStart,
  readShellCall,
  readToolCall,
  type EventReaders,
  type ToolReaders,
} from '../formats/hook-json.ts';
import type { HookDialect } from '../hook-events.ts';

/** Claude Code reports the end of background work as a prompt. */
const backgroundReport = /^\s*<(task-notification|teammate-message|agent-message)/;
const absolutePattern = /^([/~]|[a-z]:)/i;

const edit: ToolReaders[string] = (input) => ({
  kind: 'write',
  paths: [pathIn(input)],
  rewrite: (before) => rewritten(before, input),
  losses: new Map(typeof input.content === 'string' ? [[pathIn(input), 'overwrite']] : []),
});

export const claudeTools: ToolReaders = {
  Bash: readShellCall,
  Monitor: readShellCall,
  PowerShell: ({ command }) => ({ kind: 'shell', line: asText(command), language: 'powershell' }),
  Read: readFileCall,
  NotebookRead: readFileCall,
  LS: (input) => ({ kind: 'list', path: pathIn(input) }),
  Glob(input) {
    const pattern = asText(input.pattern);
    return { kind: 'list', path: absolutePattern.test(pattern) ? pattern : `${pathIn(input) || '.'}/${pattern}` };
  },
  Grep: (input) => ({ kind: 'search', path: pathIn(input) || '.' }),
  Write: edit,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: (input) => ({ kind: 'write', paths: [pathIn(input)] }),
  WebFetch: ({ url }) => ({ kind: 'fetch', url: asText(url) }),
  Skill: ({ skill }) => ({ kind: 'skill', name: String(skill).trim().replace(/^\//, '') }),
  Agent: ({ subagent_type }) => ({ kind: 'subagent', definition: asText(subagent_type) }),
};

const toolDone: EventReaders[string] = ({ tool_name }) => ({ type: 'tool-done', tool: asText(tool_name) });

const events: EventReaders = {
  SessionStart: readSessionStart,
  UserPromptSubmit({ prompt }) {
    const text = asText(prompt);
    return { type: 'prompt', text, continuesTurn: backgroundReport.test(text), skillNames: [], manifestPaths: [] };
  },
  UserPromptExpansion: ({ command_name }) => ({ type: 'typed-skill', name: asText(command_name) }),
  PreSkillShellCommand: (input) => ({ type: 'load-command', call: readToolCall(input, claudeTools) }),
  SubagentStart(input) {
    const definition = asText(input.agent_type) || undefined;
    return { type: 'subagent-start', definition, parentTurn: definition && originOf(input).turn };
  },
  PreToolUse: (input) => ({ type: 'tool-call', call: readToolCall(input, claudeTools) }),
  PostToolUse: toolDone,
  PostToolUseFailure: toolDone,
  Stop: () => ({ type: 'turn-end' }),
  StopFailure: () => ({ type: 'turn-end' }),
};

export const claudeHook: HookDialect = {
  canAsk: true,
  loadsSkillsByReading: false,
  read(input, env) {
    const event = readHookJson(input, events);
    return event && { ...event, startedIn: env.CLAUDE_PROJECT_DIR || event.cwd };
  },
  answer: answerHookJson,
  parentKeys: ['session_id', 'sessionId'],
};

function rewritten(before: string, input: Record<string, unknown>): string {
  if (typeof input.content === 'string') return input.content;
  const edits = Array.isArray(input.edits) ? input.edits.filter(isRecord) : [input];
  return edits.reduce((current, { old_string, new_string, replace_all }) => {
    const [from, to] = [asText(old_string), asText(new_string)];
    // Claude Code matches more loosely than this, so a text that is not found may still be replaced.
    if (!from || !current.includes(from)) return current + to;
    return replace_all ? current.replaceAll(from, () => to) : current.replace(from, () => to);
  }, before);
}
