/*
 * How the types of `programs/` relate:
 *
 *   shell text ─ readShell ─▶ Command[] ─ effectsOf ─▶ Effects ┬ acts ──────────▶ ProgramAct ─ actKinds ─▶ class, words
 *                                             ▲                ├ reads, writes ─▶ placeOf ───▶ Place: class, what it holds
 *   table/*.ts: Family ─ programNamed ─▶ Program               ├ hosts, registry
 *                                   (Patterns, Reach)          └ runs ──────────▶ CodeRun
 *
 * The guard calls `effectsOf` on each command of a line; the scanner calls `effectsOfInvocation` with the values that
 * it has followed. Nothing here touches the disk, so what lies outside the project, which packages the project names and
 * what a patch file or a task holds are the caller's to find out. A program with no entry is judged by `unknown-program.ts`.
 */
import type { ActKind, ProgramAct } from './acts.ts';
import type { CodeLanguage, CodeRun } from './code-run.ts';
import type { Patterns } from './patterns.ts';
import type { ParsedOptions } from './shell/options.ts';

/** The entries of one file of `table/`. A key holds the names that share an entry, separated by spaces. */
export type Family = Record<string, Program>;

/** All that is known of one program. Lists of options are separated by spaces. An empty entry is an ordinary program. */
export interface Program {
  /** Its options that take a value, and those whose value is a host. */
  valued?: string;
  hostOptions?: string;
  /** The first kind that matches is its act, unless `ordinary` matches. `--dry-run` and `--help` need no entry. */
  acts?: { [kind in ActKind]?: Patterns };
  ordinary?: Patterns;
  /** Ordinary, but other people see the result. `validate` warns where a model may start this unasked. */
  seenByOthers?: Patterns;
  /** Where the next operand is one of the project's tasks, whose name is all that the line shows of it. */
  tasks?: Patterns;
  /** The kind of file that defines those tasks, and the options that choose among them: see `StartedTasks`. */
  taskFile?: TaskFile;
  taskOptions?: { [key in 'names' | 'folder' | 'path' | 'packages']?: string };
  /** When it runs them in every package of a workspace. */
  inEveryPackage?: Patterns;
  /** What its arguments and its input name. Where this gives nothing, arguments that look like paths count as read. */
  reach?: (options: ParsedOptions, args: string[], input: string) => Reach | undefined;
  /** The places that it prints a credential from, and that it changes, without naming them. */
  secrets?: Record<string, Patterns>;
  writes?: Record<string, Patterns>;

  /** What it is given goes to its own service, which no line names. */
  sendsInput?: true;

  /** It can do no more than read: always, or with these arguments. */
  readOnly?: true | ((args: readonly string[]) => boolean);
  /** It prints names, sizes or sums, never what a file holds. */
  printsNoContent?: true;
  /** Given no path, it looks through the current folder. */
  listsHere?: true;
  /** When it decodes its input, and when it prints the whole environment. */
  decodes?: { [encoding in 'Base64' | 'hex' | 'compression' | 'reversal' | 'ROT13' | 'an encoding']?: Patterns };
  printsEnvironment?: Patterns;
  /** What the scanner has a rule of its own for: it runs as root, destroys local data or sets up a job. */
  risks?: { [risk in 'root' | 'loss' | 'job']?: Patterns };

  /** When the operands that follow are packages to install, and when those go outside the project. */
  installs?: Patterns;
  installsOutside?: Patterns;
  /** When the operands that follow are a program and its arguments: one that it downloads, or one of the project's. */
  fetches?: Patterns;
  launches?: Patterns;
  /** What stands just before a registry on its line. */
  registry?: RegExp[];
  /** It runs code of the project in its folder, as `make` does. */
  builds?: true;

  /** The shell runs it without starting a program. */
  builtin?: true;
  /** `python -m NAME` is this program. */
  asModule?: true;
  wraps?: Wrapper;
  /** The code that its arguments tell it to run. */
  runs?: (args: string[]) => CodeRun | undefined;
  /** The scripts that it is for, and the programs that start those, the usual one first. */
  scripts?: [language: CodeLanguage, extensions: string, startedBy: string];
}

export type TaskFile = 'package.json' | 'Makefile' | 'justfile' | 'Taskfile' | 'turbo.json' | 'nx.json';

/** Tasks that a command starts. With no names, it is the file's default. Assignments such as `V=1` are among the names. */
export interface StartedTasks {
  file: TaskFile;
  names: string[];
  /** The folder and the file that its options name. */
  folder?: string;
  path?: string;
  /** Filters for the packages of a workspace in which they run. */
  packages?: string[];
}

/** A program that starts the command in its arguments. */
export interface Wrapper {
  /** The subcommand that does so, as `run` for `uv`. */
  after?: string;
  /** Operands before the command, such as the duration of `timeout`. */
  skip?: number;
  /** ParsedOptions with which it runs nothing. */
  inert?: string;
}

/** Paths as written, after any `cd`: relative, absolute or starting with `~`. They may hold globs. */
export interface Paths {
  reads: string[];
  /** Created, changed or deleted. A copy into a folder also names the file inside it. */
  writes: string[];
  /** The parts of `writes` that are deleted, and that lose their content if they exist. */
  deletes: string[];
  overwrites: string[];
  /** Names that may be files which it overwrites, as in `git checkout NAME`. They matter only in a sensitive place. */
  replaces: string[];
  /** Patch files that it applies: see `pathsInPatch`. Those in a patch on its input are among `writes`. */
  patches: string[];
}

export interface Reach extends Partial<Paths> {
  /** What it does to a folder, it does to all below it. */
  recursive?: boolean;
  /** The URLs and other addresses that it contacts. */
  addresses?: string[];
  /** It opens a raw connection, as `nc` and `/dev/tcp` do. */
  socket?: boolean;
  /** It offers what it reads to whoever reaches its port. */
  serves?: boolean;
  /** Other arguments that look like paths count as read too. */
  guessed?: boolean;
  /** An act that no pattern can express, with the subcommand that names it. */
  act?: [kind: ActKind, subcommand?: string];
  /** A package or image that it downloads and runs. */
  runsPackage?: string;
  /** The repository that it clones, and into which folder. */
  clones?: { repository: string; folder: string };
  /** A command that it runs in a container or on another machine, as words or as one line of shell. */
  elsewhere?: { argv: string[]; remote: boolean };
  /** What it starts, if the first word is a program at all: an image is often named for the tool that it runs. */
  starts?: string[];
}

/** All that one command does, as far as its line shows. Any value may hold holes: see `isDynamic`. */
export interface Effects extends Paths, Pick<Reach, 'clones' | 'elsewhere' | 'starts' | 'serves'> {
  /** None for an ordinary command. Paths and hosts are not among them: those are judged by where they are. */
  acts: ProgramAct[];
  /** What it does to a folder, it does to all below it. */
  recursive: boolean;
  /** The addresses that it contacts, and those that are given to a program whose arguments are not known. */
  addresses: string[];
  mentions: string[];
  /** The hosts of both: lower-case names without a port. One that is built at run time is a single hole. */
  hosts: string[];
  socket: boolean;
  /** The script file or code that it runs. */
  runs?: CodeRun;
  /** Its inline code runs what it downloads. */
  runsDownload?: boolean;
  /** The project's tasks that it starts, if their names show no act: see `actsOfTasks`. */
  tasks?: StartedTasks;
  /** It runs code of the project in its folder. */
  builds?: boolean;
  /** The package registry that it switches to or installs from. */
  registry?: string;
  /** It prints a credential from a place among `reads`. This is the command, such as `gh auth token`. */
  printsSecret?: string;
  /** The table does not say what its arguments are, so `reads` are only those that look like paths. */
  guessed: boolean;
}
