import type { ToolCall } from '../agents/hook-events.ts';
import type { Act } from '../grant/decision/act.ts';
import { maskSecrets } from '../text/mask-secrets.ts';
import { appendLine } from './stored.ts';

/** What the hook saw of an evaluation's run, in words that fit every agent. One a line, in order. */
export type TrialEvent = ({ type: 'call' } & RecordedCall) | { type: 'load'; name: string; folder: string };

export interface RecordedCall extends Pick<ToolCall, 'kind' | 'tool' | 'argument'> {
  id?: string;
  acts: Act[];
  /** Why it was denied, if it was. */
  stopped?: string;
}

const longestArgument = 4096;

export function trialRecordPath(folder: string): string {
  return `${folder}/trial.jsonl`;
}

export function recordCall(
  folder: string,
  id: string | undefined,
  call: ToolCall,
  acts: Act[],
  stopped?: string,
): void {
  const argument = maskSecrets(call.argument.slice(0, longestArgument));
  const event: TrialEvent = { type: 'call', id, kind: call.kind, tool: call.tool, argument, acts, stopped };
  appendLine(trialRecordPath(folder), event);
}

export function recordLoad(folder: string, skill: { name: string; folder: string }): void {
  appendLine(trialRecordPath(folder), { type: 'load', name: skill.name, folder: skill.folder } satisfies TrialEvent);
}
