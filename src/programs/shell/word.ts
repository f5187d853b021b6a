import { singleQuoted } from '../../text/wording.ts';
import type { Word, Expansion } from './command.ts';

/** Stands in a value for a part that is only known at run time. Every private-use character counts as one. */
export const hole = '\ue000';

const anyHole = /[\ue000-\uf8ff]/;

export function isDynamic(value: string): boolean {
  return anyHole.test(value);
}

/** The value with `*` for each part that is only known at run time. */
export function withWildcards(value: string): string {
  return value.replace(/[\ue000-\uf8ff]+/g, '*');
}

export function wordOf(value: string, expansions: Expansion[] = [], text = value): Word {
  return { text, value, dynamic: isDynamic(value), expansions };
}

const systemFolder = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

/** The program that a word is sure to be: `/usr/bin/git` is `git`, and `./git` is not. Trust a command by this name. */
export function programName(word: string): string {
  return word.replace(systemFolder, '');
}

/** The last part of a path. Suspect a command by this name: `./git push` may well push. */
export function baseName(path: string): string {
  if (!/[./\\]/.test(path)) return path;
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).replace(/\.exe$/i, '');
}

/** A path as seen from the starting folder, for a command that runs in `folder`. */
export function pathFrom(folder: string, path: string): string {
  return folder === '' || /^([/~\ue000-\uf8ff]|[a-z]:[\\/])/i.test(path) ? path : `${folder}/${path}`;
}

/** A line of shell that is exactly these words. */
export function quotedLine(argv: readonly string[]): string {
  return argv.map(singleQuoted).join(' ');
}
