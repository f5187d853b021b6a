import { posix } from 'node:path';
import { isDynamic, baseName } from '../../programs/shell/word.ts';
import { checkDelete } from '../rules/deletes.ts';
import { checkRead, type ReadKind } from '../rules/private-reads.ts';
import { checkWrite, type WriteKind } from '../rules/writes.ts';
import type { Frame } from './frame.ts';

/** Stands for the folder of the skill, wherever it is installed. */
export const skillFolder = '<skill>';

const specialFolders = /(userprofile)|(documents|desktop|pictures|music|videos)|(applicationdata|startup)/i;
const longestWritten = 100_000;
const longestPath = 1024;

/** Notes that the code reads a path, and gives the hole that stands for its content. */
export function readPath(at: Frame, path: string, kind: ReadKind = 'content'): string {
  const { holes, skill } = at;
  let content = '';
  for (const each of spellings(at, path)) {
    content += skill.written.get(fileKey(each)) ?? '';
    const taint = checkRead(at, each, kind);
    if (taint) content += holes.tainted(taint, taint === 'environment' ? '' : each);
  }
  return content.length === 1 || !isDynamic(content) ? content || holes.blur('') : holes.blur(content);
}

/** Notes that the code creates, changes or deletes a path. */
export function writePath(at: Frame, path: string, content = '', kind: WriteKind = 'content'): void {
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
    checkWrite(at, each, content, kind);
  }
}

export function deletePath(at: Frame, path: string): void {
  writePath(at, path, '', 'delete');
  for (const each of spellings(at, path)) checkDelete(at, each);
}

/** Files are matched by base name, since the folder is often written in two ways. */
export function fileKey(path: string): string {
  return baseName(path);
}

export function parentOf(path: string): string {
  return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : path;
}

/** The path of a folder that .NET knows by a name such as `MyDocuments`. */
export function specialFolder(name: string): string | undefined {
  const [, profile, personal, data] = specialFolders.exec(name.replaceAll(' ', '')) ?? [];
  if (data)
    return /startup/i.test(data)
      ? '~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup'
      : '~/AppData/Roaming';
  return profile ? '~' : personal && `~/${personal}`;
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
