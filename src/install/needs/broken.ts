import { posix } from 'node:path';
import { manifestName } from '../../skill/manifest/manifest.ts';
import type { PathReference } from '../../skill/references/reference.ts';
import type { Home } from './locate.ts';

/** A reference, and the file of the installed copy that it stands in. */
export interface Written {
  reference: PathReference;
  file: string;
}

/** A skill with more paths than this into a plugin that lacks them all is teaching how to write one. */
const mostMissingFromPlugin = 2;

/** Of the references that lead nowhere in the source, says which the skill's instructions rely on. */
export function brokenReferences({ folder }: Pick<Home, 'folder'>, lost: readonly Written[]): string[] {
  const inManifest = lost.filter(({ file }) => file === manifestName).map(({ reference }) => reference);
  const distinct = [...new Map(inManifest.toReversed().map((each) => [each.written, each])).values()].reverse();
  const isTeaching = distinct.filter(({ base }) => base === 'plugin').length > mostMissingFromPlugin;
  return distinct.flatMap(({ written, path, base, form, line, weight }) => {
    if (weight === 'mention' || (form !== 'link' && !/\.\w+$/.test(path))) return [];
    const climbs =
      path.startsWith('../') && (form === 'link' || base === 'skill' || (form === 'prose' && path.endsWith('.md')));
    if (base === 'plugin' ? isTeaching : !climbs) return [];
    const leavesSource = base === 'plugin' ? folder === '' : posix.join(folder, path).startsWith('../');
    const why = leavesSource
      ? 'lies outside the source; add the skill from a folder that holds both'
      : 'is not in the source';
    return `${manifestName}:${line} needs ${written}, which ${why}`;
  });
}
