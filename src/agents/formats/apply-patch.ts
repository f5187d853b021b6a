import type { ToolCall, ToolUse } from '../hook-events.ts';

const fileHeader = /^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to):(.*)$/gm;

/** The files that an `apply_patch` text adds, changes, deletes or moves to. OpenAI's models edit so in any agent. */
export function readApplyPatch(patch: string): ToolUse | undefined {
  const files = [...patch.matchAll(fileHeader)].map(([, verb, path]) => ({ verb, path: path!.trim() }));
  const lost = files.filter(({ verb }) => verb !== 'Update');
  const losses = new Map(lost.map(({ verb, path }) => [path, verb === 'Delete' ? 'delete' : 'overwrite'] as const));
  return files.length > 0 ? { kind: 'write', paths: files.map(({ path }) => path), patch, losses } : undefined;
}

export const patchTool = 'apply_patch';

/** The names by which `disallowed-tools` can rule a tool out. A patch both writes and edits. */
export function namesOfTool(tool: string): string[] {
  return tool === patchTool ? [tool, 'Write', 'Edit'] : [tool];
}

/** The same for a patch that is given to `apply_patch` as a shell command. */
export function patchCall(patch: string): ToolCall {
  return {
    tool: patchTool,
    argument: '',
    ...(readApplyPatch(patch) ?? { kind: 'other', input: {}, path: '', url: '' }),
  };
}
