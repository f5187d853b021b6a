import { SkillmoatError } from '../../error.ts';
import { mappingOf, asText } from '../../text/record.ts';
import type { EventDetails, EventOrigin, HookDecision, HookEvent, ToolCall, ToolUse } from '../hook-events.ts';

// The shape of hook events and answers that Claude Code began, and that other agents have taken up.

type Input = Record<string, unknown>;

/** By the event's name. */
export type EventReaders = Record<string, (input: Input) => EventDetails>;

/** By the tool's name. A reader gives `undefined` for arguments that it cannot make sense of. */
export type ToolReaders = Record<string, (input: Input) => ToolUse | undefined>;

export function readHookJson(input: Input, readers: EventReaders): HookEvent | undefined {
  const name = input.hook_event_name;
  if (typeof name !== 'string') throw new SkillmoatError('invalid_event', 'its input is not a hook event');
  return Object.hasOwn(readers, name) ? { ...originOf(input), ...readers[name]!(input) } : undefined;
}

export function originOf(input: Input): EventOrigin {
  const field = (key: string) => asText(input[key]) || undefined;
  const subagent = field('agent_id');
  return {
    session: asText(input.session_id),
    startedIn: field('cwd'),
    cwd: field('cwd'),
    turn: field('prompt_id') ?? field('turn_id'),
    subagent: subagent && `subagent ${subagent}`,
    parentSession: field('parent_session_id'),
    callId: field('tool_use_id'),
    transcript: field('transcript_path'),
  };
}

/** Only Claude Code itself sends these, so an event that has one is from no agent that borrows its hooks. */
export function hasClaudeFields(input: Input): boolean {
  return 'permission_mode' in input || 'prompt_id' in input;
}

const sessionSources = { startup: 'new', clear: 'cleared', fork: 'continued', resume: 'continued' } as const;

export function readSessionStart({ source }: Input): EventDetails {
  return { type: 'session-start', how: sessionSources[source as keyof typeof sessionSources] };
}

export function readToolCall({ tool_name, tool_input }: Input, readers: ToolReaders): ToolCall {
  const [tool, input] = [asText(tool_name), mappingOf(tool_input)];
  const [path, url] = [pathIn(input), asText(input.url)];
  const use = (Object.hasOwn(readers, tool) && readers[tool]!(input)) || { kind: 'other' as const, input, path, url };
  const named = path || url || asText(input.skill ?? input.subagent_type);
  return {
    ...use,
    tool,
    argument: use.kind === 'shell' ? use.line : use.kind === 'write' ? use.paths.join(' ') : named,
  };
}

export function pathIn(input: Input): string {
  return asText(input.file_path ?? input.notebook_path ?? input.path);
}

export const readShellCall: ToolReaders[string] = ({ command }) =>
  typeof command === 'string' ? { kind: 'shell', line: command } : undefined;

export const readFileCall: ToolReaders[string] = (input) => ({ kind: 'read', path: pathIn(input) });

export function answerHookJson({ type }: HookEvent, { verdict, reason }: HookDecision): Record<string, unknown> {
  if (verdict === 'note')
    return { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: reason } };
  if (type !== 'tool-call') return { decision: 'block', reason };
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: verdict, permissionDecisionReason: reason },
  };
}
