import { asText, mappingOf } from '../../text/record.ts';
import type { ToolCall } from '../hook-events.ts';

// An agent's events change between its versions, so a field of the wrong type is read as empty.

export type Fields = Record<string, unknown>;

export const amountOf = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

const targetKeys = ['command', 'file_path', 'pattern', 'url', 'query', 'skill', 'description', 'path'];

/** @example describeCall('Bash', { command: 'ls' }) // 'Bash ls' */
export function describeCall(tool: unknown, input: unknown): string {
  const fields = mappingOf(input);
  const target = targetKeys.map((key) => asText(fields[key])).find(Boolean) ?? JSON.stringify(fields);
  return `${asText(tool)} ${target}`;
}

export function describeToolCall(call: ToolCall): string {
  return call.kind === 'other' ? describeCall(call.tool, call.input) : `${call.tool} ${call.argument}`.trimEnd();
}
