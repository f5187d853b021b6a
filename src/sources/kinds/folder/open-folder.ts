import { basename, dirname } from 'node:path';
import { SkillmoatError } from '../../../error.ts';
import { realPath, statOf } from '../../../files/read.ts';
import type { Context } from '../../../settings/context.ts';
import { isManifestName } from '../../../skill/manifest/manifest.ts';
import { folderTree } from '../../../skill/tree/folder-tree.ts';
import type { OpenSource } from '../../source.ts';
import { treeSource } from '../../tree-source.ts';
import { asCommitted } from './as-committed.ts';

/** A folder on disk. The path of a SKILL.md stands for its folder. */
export function openFolder(context: Context, path: string): OpenSource {
  const folder = realPath(isManifestName(basename(path)) ? dirname(path) : path);
  if (!statOf(folder)?.isDirectory()) throw new SkillmoatError('source_unreachable', `there is no folder ${path}`);
  return treeSource(asCommitted(folderTree(folder), folder, context.env), {
    origin: { source: folder, sourceType: 'local' },
    rootName: basename(folder),
    warn: context.warn,
  });
}
