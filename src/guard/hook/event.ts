import { SkillmoatError } from '../../error.ts';
import { isRecord, mappingOf } from '../../text/record.ts';
import type { ToolCall } from '../acts/tool-call.ts';

/** What Claude Code or Codex sends a hook, in words that fit both. */
export interface HookEvent extends ToolCall {
  name: string;
  session: string;
  cwd?: string;
  turn?: string;
  subagent?: string;
  call?: string;
  transcript?: string;
  /** Any other field that is text. */
  field: (key: string) => string | undefined;
}

/** The bridge's own message. `docs/reference/hook.md` describes it. */
export const activationMessage = 'SkillmoatActivation';

/** What the hook prints. It never holds an "allow". */
export type Reply = Record<string, unknown> | undefined;

export function parseEvent(text: string): HookEvent {
  const value: unknown = JSON.parse(text);
  if (!isRecord(value) || typeof value.hook_event_name !== 'string')
    throw new SkillmoatError('invalid_event', 'its input is not a hook event');
  const field = (key: string) => (typeof value[key] === 'string' && value[key]) || undefined;
  const subagent = field('agent_id');
  return {
    name: value.hook_event_name,
    session: field('session_id') ?? '',
    cwd: field('cwd'),
    turn: field('prompt_id') ?? field('turn_id'),
    subagent: subagent && `subagent ${subagent}`,
    call: field('tool_use_id'),
    transcript: field('transcript_path'),
    tool: field('tool_name') ?? '',
    input: mappingOf(value.tool_input),
    field,
  };
}
