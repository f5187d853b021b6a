import { SkillmoatError } from '../error.ts';
import { oneLine } from '../text/printable.ts';

export const maxFolderDepth = 64;
export const maxNameBytes = 255;

const printableAscii = /^[ -~]*$/;
const windowsDevice = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const zeroWidth = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const unsafeName = /^(?:\.git|git~1)?[. ]*$|^[a-z]:$|[\0-\x1f\\]/i;
const unsafeOnWindows = /[<>:"|?*]|[. ]$/;

/** Where an install notes its origin. The digest leaves it out. */
export const provenanceName = '.skillmoat.json';

/** Python writes `NAME.pyc.NUMBER`, then renames it. */
export const cachedBytecode = /(^|\/)__pycache__\/[^/]+\.pyc(\.\d+)?$/;
/** Release 0.1.0 took all of these for litter. */
export const inPythonCache = /(^|\/)__pycache__\//;
export const finderFile = /(^|\/)\.DS_Store$/;

/** Whether a file is named like what using a skill leaves in it. One that the skill ships is compared all the same. */
export function isLitter(path: string): boolean {
  return cachedBytecode.test(path) || finderFile.test(path);
}

/** Throws unless every path stays in its folder and no two are one file on a disk that is blind to case. */
export function assertSafePaths(paths: readonly string[]): void {
  for (const path of paths) {
    const segments = path.split('/');
    if (segments.length > maxFolderDepth || segments.some(isUnsafeSegment))
      throw unsafe(`the path "${oneLine(path, 200)}" is not a safe name for a file inside a skill`);
  }
  const [first, second] = collisionAmong(paths) ?? [];
  if (first !== undefined) throw unsafe(`"${first}" and "${second}" would collide on a disk that ignores case`);
}

/** Two files or folders that some disk takes for one. A folder ends in a slash. */
export function collisionAmong(paths: readonly string[]): [string, string] | undefined {
  const seen = new Map<string, string>();
  for (const path of paths) {
    const segments = path.split('/');
    let prefix = '';
    for (const [index, segment] of segments.entries()) {
      prefix += segment;
      const key = foldCase(prefix);
      const isFile = index === segments.length - 1;
      if (!isFile) prefix += '/';
      const other = seen.get(key);
      if (other !== undefined && (isFile || other !== prefix)) return [other, prefix];
      seen.set(key, prefix);
    }
  }
  return undefined;
}

/** The form in which case-blind, normalising disks compare names. */
export function foldCase(name: string): string {
  return printableAscii.test(name) ? name.toLowerCase() : name.toUpperCase().toLowerCase().normalize('NFC');
}

export function isWindowsDevice(name: string): boolean {
  return windowsDevice.test(name);
}

function isUnsafeSegment(segment: string): boolean {
  // Some disks ignore trailing dots and spaces, or zero-width characters, so those spell `..` and `.git` too.
  const plain = segment.replace(zeroWidth, '');
  if (unsafeName.test(plain) || Buffer.byteLength(segment) > maxNameBytes) return true;
  return process.platform === 'win32' && (unsafeOnWindows.test(segment) || isWindowsDevice(segment));
}

function unsafe(message: string): SkillmoatError {
  return new SkillmoatError('unsafe_path', message, { kind: 'refused' });
}
