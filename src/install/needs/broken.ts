import { posix } from 'node:path';
import { manifestName } from '../../skill/manifest/manifest.ts';
import type { PathReference } from '../../skill/references/reference.ts';
import { groupBy } from '../../text/order.ts';
import type { Home } from './locate.ts';

/** A reference, and the file of the installed copy that it stands in. */
export interface Written {
  reference: PathReference;
  file: string;
}

/** A skill with more paths than this into a plugin that lacks them all is teaching how to write one. */
const mostMissingFromPlugin = 2;

/** Says which of the references that lead nowhere in the source matter, and why they do not resolve. */
export function brokenReferences({ folder }: Pick<Home, 'folder'>, lost: readonly Written[]): string[] {
  const inManifest = lost.filter(({ file }) => file === manifestName).map(({ reference }) => reference);
  return reliedOn(inManifest).map(({ written, path, base, line }) => {
    const leavesSource = base === 'plugin' ? folder === '' : posix.join(folder, path).startsWith('../');
    const why = leavesSource
      ? 'lies outside the source; add the skill from a folder that holds both'
      : 'is not in the source';
    return `${manifestName}:${line} needs ${written}, which ${why}`;
  });
}

/** Of a SKILL.md's paths that lead nowhere, those out of its folder that are no example and none of the user's project. */
export function reliedOn(lost: readonly PathReference[]): PathReference[] {
  const distinct = Array.from(groupBy(lost, ({ written }) => written).values(), ([first]) => first);
  const isTeaching = distinct.filter(({ base }) => base === 'plugin').length > mostMissingFromPlugin;
  return distinct.filter(({ path, base, form, weight }) => {
    if (weight === 'mention' || (form !== 'link' && !/\.\w+$/.test(path))) return false;
    if (base === 'plugin') return !isTeaching;
    return (
      path.startsWith('../') && (form === 'link' || base === 'skill' || (form === 'prose' && path.endsWith('.md')))
    );
  });
}
