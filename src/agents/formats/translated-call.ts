import { asText } from '../../text/record.ts';
import { claudeTools } from '../claude-code/hook.ts';
import type { ToolCall } from '../hook-events.ts';
import type { Fields } from './event-fields.ts';
import { readToolCall, type ToolReaders } from './hook-json.ts';

/** By an agent's name for a tool: the name that `allowed-tools` has for it, and the agent's keys for its arguments. */
export type ToolTranslations = Record<string, [tool: string, keys?: Record<string, string>]>;

/**
 * Reads a call in the words of `allowed-tools`, so that a skill's list and the log mean the same in every agent.
 *
 * @example translateCall('read', { filePath: 'a' }, { read: ['Read', { file_path: 'filePath' }] }).argument // 'a'
 */
export function translateCall(name: string, input: Fields, table: ToolTranslations, own: ToolReaders = {}): ToolCall {
  const [tool, keys = {}] = Object.hasOwn(table, name) ? table[name]! : [name];
  const renamed = Object.fromEntries(Object.entries(keys).map(([ours, theirs]) => [ours, input[theirs]]));
  return readToolCall({ tool_name: tool, tool_input: { ...input, ...renamed } }, { ...claudeTools, ...own });
}

/** Translations of several tools, whose arguments do not matter, to one name. */
export function namesFor(tool: string, names: string): ToolTranslations {
  return Object.fromEntries(names.split(' ').map((name) => [name, [tool]]));
}

const absolutePath = /^([/\\]|[a-z]:)/i;

/** Where a shell call runs that may name a folder of its own. */
export function folderOfCall(cwd: string | undefined, chosen: unknown): string | undefined {
  const folder = asText(chosen);
  return !folder ? cwd : absolutePath.test(folder) ? folder : `${cwd ?? '.'}/${folder}`;
}
