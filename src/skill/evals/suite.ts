import type { SkillFile } from '../bundle.ts';

/** The tests that a skill ships, whichever shape they were written in. */
export interface Suite {
  triggers: TriggerQuery[];
  cases: EvalCase[];
  /** With an error among them, the suite must not be run. */
  problems: SuiteProblem[];
}

/** What the agent is given. The paths of `files` are those in its folder. */
export interface EvalRequest {
  prompt: string;
  files: SkillFile[];
}

export interface TriggerQuery extends EvalRequest {
  shouldTrigger: boolean;
}

export interface EvalCase extends EvalRequest {
  id: string;
  /** What a good result is like. Only the grader sees it. */
  expected: string | undefined;
  assertions: Assertion[];
  /** False where the skill should stay out of it, so that it is only at hand and not invoked. */
  usesSkill: boolean;
}

/** A `sentence` needs a model to grade it. Code checks the others, and `wanted: false` turns a check round. */
export type Assertion = { text: string } & (
  | { kind: 'sentence' }
  /** `path` may be a glob. */
  | { kind: 'file'; path: string; wanted: boolean }
  /** It searches the final answer, or else the files that the glob `file` matches. */
  | { kind: 'text'; source: string; flags: string; file: string | undefined; wanted: boolean }
  | { kind: 'command'; line: string }
  /** `tool` is written as an entry of `allowed-tools` is. */
  | { kind: 'tool'; tool: string; wanted: boolean }
);

export interface SuiteProblem {
  rule: 'eval-format' | 'eval-files' | 'eval-template' | 'eval-unchecked';
  severity: 'error' | 'warning';
  file: string;
  line: number;
  message: string;
}

/** What is wrong with one entry of a test file. */
export class EntryFault extends Error {
  readonly rule: SuiteProblem['rule'];

  constructor(message: string, rule: SuiteProblem['rule'] = 'eval-format') {
    super(message);
    this.rule = rule;
  }
}

export const casesPath = 'evals/evals.json';
export const triggerPaths = [
  'evals/triggers.json',
  'evals/trigger-evals.json',
  'evals/eval_queries.json',
  'eval_queries.json',
];

/** Whether a file of a skill belongs to its tests. No run is given these, apart from its own input files. */
export function isTestFile(path: string): boolean {
  return path.startsWith('evals/') || triggerPaths.includes(path);
}
