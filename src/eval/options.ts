import { usageError } from '../error.ts';
import type { Consent } from '../install/consent.ts';
import type { PermissionMode } from '../protocol/run.ts';
import { checkLimits } from '../run/limits.ts';

export interface EvalOptions extends Omit<Consent, 'discard' | 'dryRun'>, TrialOptions {
  /** An installed skill's name, a folder or a source. By default, the working folder. */
  target?: string;
  /** The skill, where the source has several. */
  skill?: string;
  /** Another version to compare with, named as `target` is. By default the cases are compared with no skill. */
  against?: string;
}

export interface TrialOptions {
  /** Run only the triggers, or only the cases. */
  only?: 'triggers' | 'cases';
  /** Try the triggers among the skills that the agent loads here, and not alone. */
  catalog?: boolean;
  /** An agent's id, or a profile from the user's settings. */
  agent?: string;
  model?: string;
  graderModel?: string;
  /** The runs of each query, and of each case on each side. */
  repeat?: number;
  parallel?: number;
  permissionMode?: PermissionMode;
  /** For each run. */
  timeoutMinutes?: number;
  /** For all runs and their grading together. */
  maxCostUsd?: number;
  /** Reuse no earlier run. */
  fresh?: boolean;
  /** A new or empty folder for the results. */
  output?: string;
  /** Approves a cost that policy asks about. */
  costApproved?: boolean;
  /** Called before the first run. Throw to stop. */
  onForecast?: (forecast: Forecast) => void | Promise<void>;
  /** Stops the runs. What has finished is kept, and the same call goes on from there. */
  signal?: AbortSignal;
}

export interface Forecast {
  skill: string;
  /** The agent's name. */
  agent: string;
  triggerRuns: number;
  caseRuns: number;
  graderCalls: number;
  /** Runs that need not be made again, and are not among the others. */
  reused: number;
  tokens: number;
  /** `null` if the model has no known price. */
  costUsd: number | null;
  /** `history` is earlier evaluations with this agent and model. */
  basis: 'history' | 'guess';
}

export const evalDefaults = { repeat: 3, parallel: 4, timeoutMinutes: 10 };
const most = { repeat: 100, parallel: 32 };

export function checkTrialOptions(options: TrialOptions): void {
  for (const key of ['repeat', 'parallel'] as const) {
    const value = options[key] ?? 1;
    if (!Number.isInteger(value) || value < 1 || value > most[key])
      throw usageError(`--${key} must be a whole number from 1 to ${most[key]}`);
  }
  checkLimits(options.timeoutMinutes ?? 1, options.maxCostUsd);
  if (options.catalog && options.only === 'cases')
    throw usageError('--catalog is for triggers, so it cannot go with --cases');
}
