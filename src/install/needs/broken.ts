import { posix } from 'node:path';
import { manifestName } from '../../skill/manifest/manifest.ts';
import type { PathReference } from '../../skill/references/reference.ts';
import { uniqueBy } from '../../text/order.ts';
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
  const leavesSkill = ({ file, reference }: Written) =>
    reference.form === 'link' && posix.join(posix.dirname(file), reference.path).startsWith('../');
  const telling = lost.filter((each) => each.file === manifestName || leavesSkill(each));
  const files = new Map(telling.map(({ reference, file }) => [reference, file]));
  return reliedOn([...files.keys()]).map((reference) => {
    const [{ written, path, base, line }, file] = [reference, files.get(reference)!];
    const leavesSource =
      base === 'plugin' ? folder === '' : posix.join(folder, posix.dirname(file), path).startsWith('../');
    const why = leavesSource
      ? 'lies outside the source; add the skill from a folder that holds both'
      : 'is not in the source';
    return `${file}:${line} needs ${written}, which ${why}`;
  });
}

/** Of the paths that lead nowhere, those out of a skill's folder that are no example and none of the user's project. */
export function reliedOn(lost: readonly PathReference[]): PathReference[] {
  const distinct = uniqueBy(lost, ({ written }) => written);
  const isTeaching = distinct.filter(({ base }) => base === 'plugin').length > mostMissingFromPlugin;
  return distinct.filter(({ path, base, form, weight, isPointedAt }) => {
    if (weight === 'mention' || (form !== 'link' && !/\.\w+$/.test(path))) return false;
    if (base === 'plugin') return !isTeaching;
    return (
      path.startsWith('../') &&
      (form === 'link' || base === 'skill' || (form === 'prose' && isPointedAt && path.endsWith('.md')))
    );
  });
}
