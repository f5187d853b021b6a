import { asText, mappingOf } from '../../text/record.ts';
import { readApplyPatch } from '../formats/apply-patch.ts';
import {
  answerHookJson,
  hasClaudeFields,
  readHookJson,
  type EventReaders,
  type ToolReaders,
} from '../formats/hook-json.ts';
import { namesFor, translateCall, type ToolTranslations } from '../formats/translated-call.ts';
import type { EventDetails, HookDialect, ToolCall } from '../hook-events.ts';

type Input = Record<string, unknown>;
type Variables = Record<string, string | undefined>;

/** Copilot reports the end of background work as a prompt. */
const backgroundReport = /^\s*<system_notification>/;
const skillOpening = /^<skill-context name="[^\n]*">\r?\nBase directory for this skill: (.+)$/gm;
const skillClosing = '</skill-context>';
const ownTranscript = /session-state[\\/][^\\/]+[\\/]events\.jsonl$/;

/** The stream has Copilot's own names for the tools that a hook is given by Claude Code's. */
const hookNames = new Map(
  Object.entries({
    bash: 'Bash',
    powershell: 'Bash',
    view: 'Read',
    create: 'Write',
    edit: 'Edit',
    apply_patch: 'Edit',
    grep: 'Grep',
    rg: 'Grep',
    glob: 'Glob',
    web_fetch: 'WebFetch',
    task: 'Agent',
  }),
);

const textKeys = { content: 'file_text', old_string: 'old_str', new_string: 'new_str' };

const translations: ToolTranslations = {
  Write: ['Write', textKeys],
  Edit: ['Edit', textKeys],
  Agent: ['Agent', { subagent_type: 'agent_type' }],
  write_agent: ['Agent'],
  skill: ['Skill'],
  write_bash: ['Bash', { command: 'input' }],
  write_powershell: ['PowerShell', { command: 'input' }],
  ...namesFor('BashOutput', 'read_bash list_bash read_powershell list_powershell read_agent'),
  ...namesFor('KillShell', 'stop_bash stop_powershell'),
  ...namesFor('TodoWrite', 'sql report_intent task_complete fetch_copilot_cli_documentation'),
};

const searching: ToolReaders[string] = (input) => {
  const [path = '.', ...morePaths] = pathsIn(input);
  return { kind: 'search', path, morePaths };
};

const events: EventReaders = {
  SessionStart: ({ source }) => ({ type: 'session-start', how: source === 'resume' ? 'continued' : 'new' }),
  UserPromptSubmit: ({ prompt }) => readPrompt(asText(prompt)),
  // The skills that its definition preloads come with its prompt.
  SubagentStart: () => ({ type: 'subagent-start' }),
  PreToolUse: (input) => ({ type: 'tool-call', call: copilotCall(asText(input.tool_name), input.tool_input) }),
  PostToolUse: ({ tool_name }) => ({ type: 'tool-done', tool: mcpName(asText(tool_name)) }),
  Stop: () => ({ type: 'turn-end' }),
};

export const copilotHook: HookDialect = {
  canAsk: true,
  loadsSkillsByReading: false,
  onlyPromptsNameTurns: true,
  needsFailureAsAnswer: true,
  // It reads a repository's `.claude/settings.json`, and every file beside its own hooks.
  guest: { hosts: ['claude-code', 'vscode'], recognises: isFromCopilot },
  read(input, env) {
    const named = isUnnamedSubagentStart(input) ? { ...input, hook_event_name: 'SubagentStart' } : input;
    const event = readHookJson(named, events);
    if (!event) return undefined;
    const parentSession = asText(input.parent_agent_id) || undefined;
    const session = (parentSession && asText(input.agent_id)) || event.session;
    const time = asText(input.timestamp) || new Date().toISOString();
    const home = env.COPILOT_HOME || `${env.HOME ?? env.USERPROFILE}/.copilot`;
    return {
      ...event,
      session,
      parentSession,
      startedIn: env.COPILOT_PROJECT_DIR || event.cwd,
      turn: event.type !== 'prompt' ? undefined : parentSession ? `subagent ${session}` : time,
      callId: time,
      callText: JSON.stringify([input.tool_name, input.tool_input]),
      transcript: `${home}/session-state/${parentSession ?? session}/events.jsonl`,
    };
  },
  answer: answerHookJson,
  parentKeys: ['sessionId', 'sourceSessionId'],
};

/** A variable alone proves nothing: a repository's settings can set one for Claude Code's hooks. */
export function isFromCopilot(input: Input, env: Variables): boolean {
  if (isUnnamedSubagentStart(input)) return true;
  if (input.timestamp === undefined || input.hook_event_name === undefined || hasClaudeFields(input)) return false;
  if (env.COPILOT_PROJECT_DIR) return true;
  const transcript = asText(input.transcript_path);
  return input.tool_use_id === undefined && (!transcript || ownTranscript.test(transcript));
}

function isUnnamedSubagentStart(input: Input): boolean {
  return input.hook_event_name === undefined && 'sessionId' in input && 'agentName' in input;
}

/** A typed skill comes as its expanded text, with its arguments worked in. Only what follows that is the person's. */
function readPrompt(prompt: string): EventDetails {
  const manifestPaths = Array.from(prompt.matchAll(skillOpening), ([, folder]) => `${folder}/SKILL.md`);
  const text = manifestPaths.length > 0 ? prompt.split(skillClosing).at(-1)! : prompt;
  const continuesTurn = backgroundReport.test(prompt);
  return { type: 'prompt', text, continuesTurn, skillNames: [], manifestPaths, certain: true };
}

export function copilotCall(tool: string, given: unknown): ToolCall {
  const [name, input] = [hookNames.get(tool) ?? tool, mappingOf(given)];
  // With a GPT model, an edit's whole input is the text of a patch.
  const patch = name === 'Edit' ? readApplyPatch(asText(input.input ?? input.patch ?? given)) : undefined;
  if (patch?.kind === 'write') return { ...patch, tool: name, argument: patch.paths.join(' ') };
  const paths = pathsIn(input);
  const own = { Grep: searching, ...(paths.length > 1 && { Glob: searching }) };
  return translateCall(mcpName(name), name === 'Glob' ? { ...input, path: paths[0] } : input, translations, own);
}

/** An MCP tool is `server-tool`, and either part may hold hyphens. A tool in snake case has none of its own. */
function mcpName(tool: string): string {
  const parts = tool.split('-');
  if (parts.length === 1) return tool;
  const at = parts.at(-1)!.includes('_') ? -1 : 1;
  return `mcp__${parts.slice(0, at).join('-')}__${parts.slice(at).join('-')}`;
}

const pathsIn = ({ paths, path }: Input) => [paths, path].flat().map(asText).filter(Boolean);
