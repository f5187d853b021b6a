import type { CodeUnit, Language } from '../code-unit.ts';
import type { Holes } from './holes.ts';
import type { Ledger } from './ledger.ts';
import type { Scope } from './scope.ts';
import type { Unpacked } from './unpacked.ts';

/** One piece of code as it is being followed: a unit, or code that a unit hands to an interpreter. */
export interface Frame {
  skill: Skill;
  holes: Holes;
  unit: CodeUnit;
  language: Language | 'other';
  /** Where the analysis is now, in the parser's own terms; `lineOf` turns it into a line of the unit's file. */
  position: number;
  lineOf: (position: number) => number;
  /** The variables at its top level. */
  scope: Scope;
  /** The functions that it has defined so far. An inner one is defined anew by each call of the outer. */
  declared: Set<object>;
  /** The holes that its arguments and its standard input consist of. */
  args: string;
  input: string;
  /** The holes of what it has printed. */
  output: string;
}

/** What the code of one skill shares. */
export interface Skill {
  ledger: Ledger;
  /** What the code has written to files, by their base names. */
  written: Map<string, string>;
  unpacked: Unpacked[];
  /** Follows code that `at` hands to an interpreter, and gives its output. */
  runText(at: Frame, language: Frame['language'], text: string, given?: Given): string;
  /** Follows the skill's own file of that name, if there is one, and gives its frame. */
  runFile(at: Frame, paths: string[], given?: Given): Frame | undefined;
  hasFile(name: string): boolean;
  /** Runs after every unit has been read once. */
  later(at: Frame, task: () => void): void;
  /** Counts work, and throws `TooComplex` when the skill's share is used up. */
  spend(steps: number): void;
  /** How deeply the analysis has recursed. */
  depth: number;
}

export interface Given {
  args?: string;
  input?: string;
  /** The variables that the code shares with its caller, as with `eval`. */
  scope?: Scope;
  /** The line on which the text starts, if it stands in the file line by line. */
  line?: number;
}
