import type { ProgramAct } from '../../programs/acts.ts';
import type { Place, Sensitivity } from '../../programs/places.ts';

/**
 * One thing that a tool call would do. Paths are absolute, with links resolved and forward slashes. A part that is
 * only known at run time is `*`, so a path that starts with one could be anywhere.
 */
export type Act =
  | CommandAct
  | PathAct
  /** What the table of programs says of a command, such as that it publishes. */
  | { kind: 'program'; act: ProgramAct }
  /** `dynamic` stands for a host that is only known at run time. */
  | { kind: 'host'; host: string; by: 'tool' | 'program'; registry?: boolean }
  | { kind: 'tool'; name: string; subject: string }
  /** A run of one of an active skill's scripts. `skill` is its folder, and `approved` whether this content is. */
  | { kind: 'script'; skill: string; path: string; sha256: string; approved: boolean; sandboxed: boolean }
  | { kind: 'unclear'; reason: string }
  /** Something that only a person may decide, such as changing a grant. */
  | { kind: 'control'; what: string };

export interface CommandAct {
  kind: 'command';
  words: string[];
  /** Other words for the same command, such as its script by the path that the skill's author would write. */
  spellings: string[][];
  /** The folder of the skill whose script it runs. */
  scriptOf?: string;
  /** A variable that it sets and that decides which code other commands run, such as `PATH`. */
  steers?: string;
  /** What it reads and writes, and which of those files are its redirections'. */
  reads: string[];
  writes: string[];
  redirects: { access: 'read' | 'write'; path: string }[];
}

export interface PathAct {
  kind: 'path';
  access: 'read' | 'write';
  path: string;
  by: 'tool' | 'program';
  /** What is at stake there, and what it holds if that is sensitive. */
  place?: Place;
  sensitive?: Sensitivity;
}

/** Where a call is made. */
export interface Places {
  project: string;
  home: string;
  temp: string[];
  /** Where the agent keeps this conversation's own plans and tool results. */
  notes: string[];
}
