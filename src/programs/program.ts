import type { CodeLanguage, CodeRun } from './code-run.ts';
import type { Patterns } from './patterns.ts';
import type { Options } from './shell/options.ts';

/** The entries of one file of `table/`. A key holds the names that share an entry, separated by spaces. */
export type Family = Record<string, Program>;

/** All that is known of one program. Lists of options are separated by spaces. */
export interface Program {
  /** Its options that take a value. */
  valued?: string;
  /** What its arguments name. Where this gives nothing, arguments that look like paths count as read. */
  reach?: (options: Options, args: string[]) => Reach | undefined;
  /** It can do no more than read: always, or with these arguments. */
  readOnly?: true | ((args: readonly string[]) => boolean);
  /** It prints names, sizes or sums, never what a file holds. */
  printsNoContent?: true;
  /** Given no path, it looks through the current folder. */
  listsHere?: true;
  /** The shell runs it without starting a program. */
  builtin?: true;
  /** The places that it prints a credential from, and that it changes, without naming them. */
  secrets?: Record<string, Patterns>;
  writes?: Record<string, Patterns>;
  /** When it decodes its input, and when it prints the whole environment. */
  decodes?: { [encoding in 'Base64' | 'hex' | 'compression' | 'reversal' | 'ROT13' | 'an encoding']?: Patterns };
  printsEnvironment?: Patterns;
  /** When it runs as root, destroys local data or sets up a job. */
  risks?: { [risk in 'root' | 'loss' | 'job']?: Patterns };
  /** When the operands that follow are packages to install, and when they are a package's program and its arguments. */
  installs?: Patterns;
  launches?: Patterns;
  /** What stands just before a registry on its line. */
  registry?: RegExp[];
  wraps?: Wrapper;
  /** The code that its arguments tell it to run. */
  runs?: (args: string[]) => CodeRun | undefined;
  /** The scripts that it is for, and the programs that start those, the usual one first. */
  scripts?: [language: CodeLanguage, extensions: string, startedBy: string];
}

/** A program that starts the command in its arguments. */
export interface Wrapper {
  /** The subcommand that does so, as `run` for `uv`. */
  after?: string;
  /** Operands before the command, such as the duration of `timeout`. */
  skip?: number;
  /** Options with which it runs nothing. */
  inert?: string;
}

export interface Reach {
  /** Paths as written, after any `cd`: relative, absolute or starting with `~`. They may hold globs. */
  reads?: string[];
  /** Paths created, changed or deleted. A copy into a folder also names the file inside it. */
  writes?: string[];
  /** The part of `writes` that is deleted with all that it holds. */
  deletes?: string[];
  /** Names that may be files which it overwrites, as in `git checkout NAME`. They matter only in a sensitive place. */
  replaces?: string[];
  /** The URLs and other addresses that it contacts. */
  addresses?: string[];
  /** It opens a raw connection, as `nc` and `/dev/tcp` do. */
  socket?: boolean;
}
