import { posix } from 'node:path';
import { isDynamic, baseName } from '../../programs/shell/word.ts';
import { checkDelete, checkRead, checkWrite } from '../rules/places.ts';
import type { Frame } from './frame.ts';

/** Stands for the folder of the skill, wherever it is installed. */
export const skillFolder = '<skill>';

const longestWritten = 100_000;
const longestPath = 1024;
const dotenv = /(^|\/)\.env(\.(local|prod\w*|dev\w*))?$/;

/** Notes that the code reads a path, and gives the hole that stands for its content. */
export function readPath(at: Frame, path: string, guessed = false): string {
  const { holes, skill } = at;
  let content = '';
  for (const each of spellings(at, path)) {
    content += skill.written.get(fileKey(each)) ?? '';
    const isSecret = checkRead(at, each, guessed);
    // A key that is handed to some other tool is used by it, not printed.
    if (guessed) continue;
    if (dotenv.test(each)) content += holes.tainted('dotenv', each);
    else if (isSecret && each.endsWith('environ')) content += holes.tainted('environment');
    else if (isSecret && !each.endsWith('.ssh/config')) content += holes.tainted('secret-file', each);
  }
  return content.length === 1 || !isDynamic(content) ? content || holes.blur('') : holes.blur(content);
}

/** Notes that the code creates, changes or deletes a path. With `keepsSettings`, it puts nothing new in a file of that name. */
export function writePath(at: Frame, path: string, content = '', keepsSettings = false): void {
  const { holes, skill } = at;
  for (const each of spellings(at, path)) {
    const key = fileKey(each);
    const before = skill.written.get(key) ?? '';
    if (content && (key.length > 1 || !isDynamic(key))) {
      const all =
        before.length + content.length < longestWritten && !before.includes(content)
          ? before + content
          : holes.blur(before + content);
      skill.written.set(key, isDynamic(all) ? holes.blur(all) : all);
    }
    checkWrite(at, each, content, keepsSettings);
  }
}

export function deletePath(at: Frame, path: string): void {
  writePath(at, path);
  const [shown] = spellings(at, path);
  if (shown) checkDelete(at, shown);
}

/** Files are matched by base name, since the folder is often written in two ways. */
export function fileKey(path: string): string {
  return baseName(path);
}

export function parentOf(path: string): string {
  return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : path;
}

/** A name for the temporary file that is made here, so that what is written to it can be followed. */
export function temporaryPath(at: Frame): string {
  return `/tmp/tmp.${at.lineOf(at.position)}`;
}

export function joinPaths(parts: string[]): string {
  return parts.reduce(
    (path, part) => (/^[/~]/.test(part) && !path.startsWith('~') && !isDynamic(path) ? part : `${path}/${part}`),
    parts.shift() ?? '',
  );
}

function spellings(at: Frame, path: string): string[] {
  return at.holes
    .reveal(path)
    .filter((each) => each !== '' && each.length < longestPath && !each.includes('\n'))
    .map((each) => posix.normalize(each.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''));
}
