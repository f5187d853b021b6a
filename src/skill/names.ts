import { sha256 } from '../files/hash.ts';
import { isWindowsDevice, maxNameBytes } from './paths.ts';

const maxSlugLength = 64;
const slug = /^[a-z\d]+(-[a-z\d]+)*$/;
const separators = /[^\p{L}\p{M}\p{N}._]+/gu;

/** The specification's rule for a name in ASCII: 1 to 64 lower-case letters, digits and single dashes, none at an end. */
export function isSlug(name: string): boolean {
  return name.length <= maxSlugLength && slug.test(name);
}

/**
 * The folder that a skill is installed in. For ASCII names it is the one that the `skills` CLI picks; letters of other
 * scripts are kept, so that such names stay apart.
 *
 * @example folderName('kit::Forms') // 'kit-forms'
 */
export function folderName(name: string): string {
  if (isSlug(name) && !isWindowsDevice(name)) return name;
  const words = name
    .slice(0, 1024)
    .normalize('NFC')
    .toLowerCase()
    .replace(separators, '-')
    .replace(/^[.-]+|[.-]+$/g, '');
  if (isWindowsDevice(words)) return `skill-${words}`;
  if (words && Buffer.byteLength(words) <= maxNameBytes) return words;
  return `${Array.from(words).slice(0, 48).join('') || 'skill'}-${sha256(name).slice(0, 8)}`;
}
