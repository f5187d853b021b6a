import { posix } from 'node:path';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { shellFile, type PathReference } from '../../skill/references/reference.ts';
import { scriptFolderCommand, skillFolderVariable } from '../../skill/references/rewrite-paths.ts';

/** A folder that is deep enough for `../SIBLING` to stay below the root. */
const copy = '/skills/.';
const inCopy = (path: string) => posix.join(`${copy}copy`, path);

/**
 * How a reference in `file` must be written to reach `target`. Both are paths from the root of the installed copy.
 * `undefined` if no path will do, as for a variable that a Python script reads.
 */
export function respell(
  reference: PathReference,
  file: string,
  target: string,
  startsAtFile: boolean,
): string | undefined {
  const { base, prefix, form, written, isUsedAtLoad } = reference;
  const pathFrom = (folder: string) => {
    const path = posix.relative(inCopy(folder), inCopy(target)) || '.';
    return (form === 'link' ? path.replace(/[ ()]/g, escape) : path) + (written.endsWith('/') ? '/' : '');
  };
  const [fromFile, fromSkill] = [pathFrom(posix.dirname(file)), pathFrom('')];

  if (base === 'skill') return prefix + fromSkill;
  // The script joins it to a folder of its own, whose layout is kept, or does not use it as a path at all.
  if (form === 'code' && base === 'bare') return written;
  if (form === 'code' && base === 'plugin')
    return shellFile.test(file) ? `${scriptFolderCommand}/${fromFile}` : undefined;
  if (base === 'file' && (prefix || form === 'code')) {
    const path = startsAtFile ? fromFile : fromSkill;
    // An import without a leading dot would name a package.
    return prefix + (prefix || path.startsWith('.') ? path : `./${path}`);
  }
  if (form === 'link' || startsAtFile) return fromFile;
  // Agents fill in the variable in SKILL.md alone. Elsewhere, a path from the skill's root is what the specification asks for.
  return file === manifestName && (base === 'plugin' || isUsedAtLoad)
    ? `${skillFolderVariable}/${fromSkill}`
    : fromSkill;
}

function escape(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
