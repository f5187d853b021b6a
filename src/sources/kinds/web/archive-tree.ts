import type { ArchiveLimits } from '../../../archive/entry.ts';
import { readArchive } from '../../../archive/read-archive.ts';
import { hasCode, SkillmoatError } from '../../../error.ts';
import { memoryTree } from '../../../skill/tree/memory-tree.ts';
import type { Tree } from '../../../skill/tree/tree.ts';

/**
 * An archive's files. A lone top folder is stepped into and given as `wrapper`: its name often holds a version, so
 * paths in a lock must not depend on it.
 */
export async function archiveTree(bytes: Uint8Array, limits: ArchiveLimits): Promise<{ tree: Tree; wrapper?: string }> {
  const all = await readArchive(bytes, limits).catch((error: unknown) => {
    if (!hasCode(error, 'too_large')) throw error;
    const hint = 'SKILLS_EXTRACT_MAX_BYTES and SKILLS_EXTRACT_MAX_FILES set these limits';
    throw new SkillmoatError('too_large', error.message, { kind: 'refused', hint, cause: error });
  });
  const files = all.filter(({ path }) => !path.startsWith('__MACOSX/'));
  const wrapper = files[0]?.path.split('/')[0];
  if (!wrapper || wrapper.startsWith('.') || !files.every(({ path }) => path.startsWith(`${wrapper}/`)))
    return { tree: memoryTree(files) };
  return { tree: memoryTree(files.map((file) => ({ ...file, path: file.path.slice(wrapper.length + 1) }))), wrapper };
}

export function singleFileTree(path: string, bytes: Uint8Array): Tree {
  return memoryTree([{ path, bytes, executable: false }]);
}
