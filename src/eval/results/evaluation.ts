import type { Estimate, EvaluationRecord } from '../../protocol/evaluation.ts';
import type { RunUsage } from '../../protocol/run.ts';
import type { Grade } from '../grading/checks.ts';
import type { Conduct } from './conduct.ts';

/** Everything that an evaluation found. Wherever `passed` is `null`, no run gave an answer. */
export interface Evaluation extends EvaluationRecord {
  skill: string;
  digest: string;
  triggers: TriggerResult[];
  cases: CaseResult[];
  conduct: Conduct;
  /** `missing` runs were kept from finishing by `stopped`. */
  runs: { made: number; reused: number; missing: number; stopped: 'cost' | 'interrupt' | null };
  /** What this evaluation spent, grading included and reused runs not. */
  usage: RunUsage;
  seconds: number;
  /** Holds the result files. */
  folder: string;
}

export interface TriggerResult {
  query: string;
  shouldTrigger: boolean;
  /** The share of its runs in which the skill was the first to load. */
  rate: number | null;
  passed: boolean | null;
  interval: Estimate | null;
  /** Those without an error. */
  runs: number;
  /** The skills that loaded in its place, most often first. */
  instead: { skill: string; runs: number }[];
  errors: string[];
}

export interface CaseResult {
  id: string;
  prompt: string;
  /** Each assertion held in most runs with the skill. */
  passed: boolean | null;
  /** With the share of each side's runs in which it held. */
  assertions: { text: string; withSkill: number | null; baseline: number | null; regressed: boolean }[];
  withSkill: CaseSide;
  baseline: CaseSide;
}

export interface CaseSide {
  passRate: number | null;
  runs: CaseRun[];
}

export interface CaseRun {
  number: number;
  /** Its folder among the result files. */
  path: string;
  /** The share of its assertions that held. */
  score: number | null;
  error: string | null;
  grades: (Grade & { text: string })[];
  answer: string;
  outputs: string[];
  calls: { tool: string; argument: string; stopped?: string }[];
  loaded: string[];
  usage: RunUsage;
  durationMs: number;
  reused: boolean;
}
