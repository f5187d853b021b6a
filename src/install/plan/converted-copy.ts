import { join } from 'node:path';
import { readBytes } from '../../files/read.ts';
import { trackedFiles } from '../../git/tracked-files.ts';
import { listInstalled } from '../../project/installed-files.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { withLineEnds } from '../../skill/checkout-forms.ts';
import { foldCase, isLitter } from '../../skill/paths.ts';

/**
 * Whether a committed copy is these files but for line ends and the case of names. Git converts the first where no
 * `.gitattributes` stops it, and on Windows and macOS it does not commit a change of the second.
 */
export function isConvertedCopy(folder: string, files: readonly SkillFile[]): boolean {
  const wanted = new Map(
    files.flatMap(({ path, bytes }) => (isLitter(path) ? [] : [[foldCase(path), bytes] as const])),
  );
  const present = listInstalled(folder);
  if (present.length !== wanted.size) return false;
  let isConverted = false;
  for (const { path, stats } of present) {
    const expected = wanted.get(foldCase(path));
    const found = expected && stats.isFile() && stats.size <= expected.length * 2 && readBytes(join(folder, path));
    if (!found || Buffer.compare(withLineEnds(found, '\n'), withLineEnds(expected, '\n')) !== 0) return false;
    wanted.delete(foldCase(path));
    isConverted ||= !found.equals(expected) || !files.some((file) => file.path === path);
  }
  return isConverted && trackedFiles(folder).size > 0;
}
