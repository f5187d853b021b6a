import { createHash } from 'node:crypto';
import type { SkillFile } from '../skill/bundle.ts';

/** The English collation of printable ASCII, case aside. */
const asciiOrder = ' _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz';

/** The `skills` CLI's `computedHash` of a source folder's regular files. */
export function computedHashOf(files: readonly Pick<SkillFile, 'path' | 'bytes'>[]): string {
  const hash = createHash('sha256');
  const counted = files.filter(({ path }) => !/(^|\/)(node_modules|\.git)\//.test(path));
  for (const { path, bytes } of counted.sort((a, b) => collate(a.path, b.path))) hash.update(path).update(bytes);
  return hash.digest('hex');
}

/** `localeCompare` in English. Loading its tables takes longer than hashing a skill, so ASCII does without. */
export function collate(a: string, b: string): number {
  if (/^[ -~]*$/.test(a + b)) {
    const [left, right] = [a.toLowerCase(), b.toLowerCase()];
    for (let index = 0; index < Math.min(a.length, b.length); index++) {
      if (left[index] !== right[index]) return asciiOrder.indexOf(left[index]!) - asciiOrder.indexOf(right[index]!);
    }
    if (a.length !== b.length) return a.length - b.length;
  }
  return a.localeCompare(b, 'en');
}
