import type { Command } from './command.ts';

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

export interface Word {
  /** As written. */
  text: string;
  /**
   * Without quotes, with constants folded and `$HOME` as `~`. Each expansion is one {@link hole}, so the known parts
   * of `https://example.com/$id` can still be read. Globs stay as written.
   */
  value: string;
  /** Whether `value` holds a hole. */
  dynamic: boolean;
  /** One for each hole, in order. */
  expansions: Expansion[];
}

export type Expansion =
  /** `altered` by a slice, pattern or index. `operands` are the words inside, such as the default of `${A:-x}`. */
  | { kind: 'variable'; name: string; quoted: boolean; altered: boolean; operands: Word[] }
  /** `$(...)` is the `output` of its commands; `<(...)` is a `file` that holds it. */
  | { kind: 'output' | 'file'; commands: Command[] }
  /** A number, or what a wrapper such as `xargs` fills in from its input. */
  | { kind: 'number' | 'input' };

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
