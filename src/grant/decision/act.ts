import type { ProgramAct } from '../../programs/acts.ts';
import type { SensitivePlace } from '../../programs/places.ts';

/**
 * One thing that a tool call would do. Paths are absolute, with links resolved and forward slashes. A part that is
 * only known at run time is `*`, so a path that starts with one could be anywhere.
 */
export type Act =
  | CommandAct
  | PathAct
  /** What the table of programs says of a command, such as that it publishes. */
  | { kind: 'program'; act: ProgramAct }
  /** `dynamic` stands for a host that is only known at run time. With `page`, it only reads a plain web page there. */
  | { kind: 'host'; host: string; by: 'tool' | 'program'; registry?: boolean; page?: boolean }
  | { kind: 'tool'; name: string; argument: string }
  /** It reads a variable of the environment, or all of them: `*`. */
  | { kind: 'variable'; name: string }
  | ScriptAct
  | { kind: 'unclear'; reason: string }
  /** Something that only a person may decide, such as changing a grant. `reason` says so in a sentence. */
  | { kind: 'control'; reason: string };

export interface CommandAct {
  kind: 'command';
  words: string[];
  /** Other words for the same command, such as its script by the path that the skill's author would write. */
  spellings: string[][];
  /** Commands that do the same by another program, such as `python x.py` for `python3 x.py`. */
  synonyms: string[][];
  /** Its program, and any that it is started by or starts in turn: `npx` and `vercel`. */
  programs: string[];
  /** What the table of programs says of its words, so that a decision on any other tool need not load that. */
  onlyReads: boolean;
  needsNoEntry: boolean;
  editsInPlace: boolean;
  /** The folder of the skill whose script it runs. */
  scriptOf?: string;
  /** A variable that it sets and that decides which code other commands run, such as `PATH`. */
  steers?: string;
  /** What it writes, and which of those files are its redirections'. */
  writes: string[];
  redirects: string[];
}

/** A run of one of an active skill's scripts. */
export interface ScriptAct {
  kind: 'script';
  /** The skill's folder. */
  skill: string;
  path: string;
  sha256: string;
  sandboxed: boolean;
  /** What its scan found. */
  acts: Act[];
  /** Those of the call's other acts that come from its arguments and redirections. */
  given: Act[];
  /** A person said yes to this content, having been told what it does. */
  confirmed: boolean;
  /** Why it needs that yes, if its review is not enough. It completes "its script PATH, which ...". */
  concern?: string;
}

export interface PathAct {
  kind: 'path';
  access: 'read' | 'write';
  path: string;
  by: 'tool' | 'program';
  /** What is at stake there. */
  place?: SensitivePlace;
  /** What is there now would be lost. */
  loss?: 'delete' | 'overwrite';
  /** The command that prints a credential from there without naming the place, such as `gh auth token`. */
  printedBy?: string;
}

/** Where a call is made. */
export interface Places {
  project: string;
  home: string;
  temp: string[];
  /** Where the agent keeps this conversation's own plans and tool results. */
  notes: string[];
}

/** The hosts and absolute paths that the user wrote in this turn's prompt. */
export interface TypedPlaces {
  hosts: string[];
  paths: string[];
}
