/**
 * The core types of code analysis, which follows code without running it.
 *
 *   CodeUnit ──Frontend parses it──▶ shell commands, or a tree of Nodes
 *      │                                   │ followed in a Frame, with its VariableScope
 *   SkillAnalysis: all units of a skill    ▼
 *      │                                Values: strings whose unknown parts are Holes, each with its Taints
 *      ▼                                   │ an Action (a library call) or a command reads, writes, sends or runs them
 *   CodeLedger ◀─capabilities, findings─ the matchers in ../rules/
 */
import type { Clone } from '../../programs/clones.ts';
import type { CodeUnit, Language } from '../code-unit.ts';
import type { Holes } from './holes.ts';
import type { CodeLedger } from './ledger.ts';
import type { VariableScope } from './scope.ts';
import type { Arguments, Value } from './value.ts';

/** One piece of code as it is being followed: a unit, or code that a unit hands to an interpreter. */
export interface Frame {
  skill: SkillAnalysis;
  holes: Holes;
  unit: CodeUnit;
  language: Language;
  frontend: Frontend;
  /** Where the analysis is now, in the parser's own terms; `lineOf` turns it into a line of the unit's file. */
  position: number;
  lineOf: (position: number) => number;
  /** The variables at its top level. */
  scope: VariableScope;
  /** The functions that it has defined so far. An inner one is defined anew by each call of the outer. */
  declared: Set<object>;
  /** The holes that its arguments and its standard input consist of. */
  args: string;
  input: string;
  /** The holes of what it has printed. */
  output: string;
}

/** All that is particular to one language. */
export interface Frontend {
  /** Parses a text, follows it, and tells how much of it was parsed. Anything less than all gets a text pass as well. */
  follow(at: Frame, text: string, isExample: boolean): 'all' | 'part' | 'none';
  /** What its library calls do, by name. */
  apis?: Map<string, Action>;
  /** What an import gives: one of the skill's own files, or a library. */
  importModule?(at: Frame, module: string): Value;
  /** Follows a `command` node. */
  runCommand?(at: Frame, scope: VariableScope, words: Value[], input: Value | undefined): Value;
}

/** What a library call does, in terms that every language shares. It may leave its result unknown. */
export type Action = (at: Frame, args: Arguments, scope?: VariableScope) => Value | void;

/** What the code of one skill shares. */
export interface SkillAnalysis {
  ledger: CodeLedger;
  /** What the code has written to files, by their base names. */
  written: Map<string, string>;
  /** Downloaded archives that it has unpacked: the hole for each, and the last part of the folder's name if known. */
  unpacked: { content: string; folder: string | undefined; file: string; line: number }[];
  /** Projects that it has cloned from a public forge. */
  clones: Clone[];
  /** Follows code that `at` hands to an interpreter, and gives its output. */
  runText(at: Frame, language: Language, text: string, given?: CodeInput): string;
  /** Follows the skill's own file of that name, if there is one, and gives its frame. */
  runFile(at: Frame, paths: string[], given?: CodeInput): Frame | undefined;
  /** Whether the code that is being followed was started by other code. */
  readonly isIndirect: boolean;
  hasFile(name: string): boolean;
  /** Whether any of the skill's shell code defines a function of that name. */
  hasFunction(name: string): boolean;
  /** Runs after every unit has been read once. */
  later(at: Frame, task: () => void): void;
  /** Counts work, and throws `TooComplex` when the skill's share is used up. */
  spend(steps: number): void;
  /** How deeply the analysis has recursed. */
  depth: number;
}

export interface CodeInput {
  args?: string;
  input?: string;
  /** The variables that the code shares with its caller, as with `eval`. */
  scope?: VariableScope;
  /** The line on which the text starts, if it stands in the file line by line. */
  line?: number;
}
