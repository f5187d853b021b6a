import type { ToolCall } from '../../agents/hook-events.ts';

/**
 * The skill that a call asks `skillmoat mcp` for, by its load tool or as a resource, and whether it is the instructions
 * that are wanted. The user names the server, so any name counts.
 */
export function servedBy(call: ToolCall): { name: string; instructions: boolean } | undefined {
  if (call.kind !== 'other') return undefined;
  const { tool, input } = call;
  const { name, path, uri } = input;
  if (/^mcp__.+__load_skill$/.test(tool) && typeof name === 'string')
    return { name, instructions: typeof path !== 'string' || /^(\.\/)?SKILL\.md$/.test(path) };
  if (!/^ReadMcpResourceTool$|(^|__)read_mcp_resource$/.test(tool) || typeof uri !== 'string') return undefined;
  const [skill, ...rest] = segmentsOf(uri);
  return skill ? { name: skill, instructions: rest.join('/') === 'SKILL.md' } : undefined;
}

/** The skill's name in a `skill://` address, then the parts of the file's path. */
export function segmentsOf(uri: string): string[] {
  try {
    return uri.startsWith('skill://') ? uri.slice('skill://'.length).split('/').map(decodeURIComponent) : [];
  } catch (error) {
    if (error instanceof URIError) return [];
    throw error;
  }
}
