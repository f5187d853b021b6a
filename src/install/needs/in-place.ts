import { basename, dirname, relative, sep } from 'node:path';
import { realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { childPath } from '../../skill/tree/tree.ts';
import { gitRootAbove } from '../../sources/kinds/folder/ignored-paths.ts';
import { openFolder } from '../../sources/kinds/folder/open-folder.ts';
import type { OpenSource, SourcedSkill } from '../../sources/source.ts';

/** Takes a skill in a folder of this machine as a part of its repository, or of its `skills` folder. Each is opened once. */
export function skillsInPlace(context: Context): (folder: string, name: string, bundle: Bundle) => SourcedSkill {
  const sources = new Map<string, OpenSource>();
  const quiet = { ...context, warn: () => {} };
  return (folder, name, bundle) => {
    const real = realPath(folder);
    const collection = basename(dirname(real)) === 'skills' ? dirname(real) : real;
    const root = gitRootAbove(real) ?? (real.startsWith(context.cwd + sep) ? context.cwd : collection);
    const foundIn = sources.get(root) ?? sources.set(root, openFolder(quiet, root)).get(root)!;
    const skillPath = childPath(relative(root, real).replaceAll(sep, '/'), manifestName);
    return { name, bundle, origin: { ...foundIn.origin!, skillPath }, computedHash: '', foundIn };
  };
}
