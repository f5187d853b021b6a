import { adapterOf } from '../agents/registry.ts';
import { priced } from '../agents/spending.ts';
import { SkillmoatError, unless } from '../error.ts';
import { keyOf } from '../files/hash.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { RunUsage } from '../protocol/run.ts';
import { judgeCost } from '../run/plan/approval.ts';
import { manifestOf } from '../skill/bundle.ts';
import type { Job } from './jobs.ts';
import type { Lab } from './lab.ts';
import type { Forecast, TrialOptions } from './options.ts';
import { mean } from './results/statistics.ts';
import type { Done } from './run-jobs.ts';
import { evalsFolder, type TrialStore } from './store.ts';
import type { Version } from './versions.ts';

type Price = { tokens: number; costUsd: number | null };
type History = Partial<Record<'trigger' | 'case', Price>>;

/** Round figures for a first evaluation: an agent sends some 15,000 tokens of its own with each request. */
const guessedTokens = { trigger: 30_000, case: 150_000, grading: 10_000 };
const [outputShare, cachedShare] = [0.03, 0.7];
/** US dollars for a million tokens, where the agent prices its runs itself and has not yet. No result is priced by it. */
const guessedPrice = { input: 5, cachedInput: 0.5, output: 25 };

export function forecastOf(
  lab: Lab,
  version: Version,
  jobs: Job[],
  isKept: Pick<TrialStore, 'trial' | 'grades'>,
): Forecast {
  const open = jobs.filter((job) => !isKept.trial(job));
  const triggerRuns = open.filter(({ kind }) => kind === 'trigger').length;
  const caseRuns = open.length - triggerRuns;
  const graderCalls = jobs.filter((job) => job.kind !== 'trigger' && !isKept.grades(job, job.test)).length;
  const history = readHistory(lab);
  const claimed = manifestOf(version.bundle).estimatedCostUsd;
  const parts: [number, Price][] = [
    [triggerRuns, history.trigger ?? guess(lab, guessedTokens.trigger)],
    [caseRuns, history.case ?? { ...guess(lab, guessedTokens.case), ...(claimed && { costUsd: claimed }) }],
    [graderCalls, guess(lab, guessedTokens.grading)],
  ];
  const used = parts.filter(([runs]) => runs > 0);
  const total = (of: (price: Price) => number) => used.reduce((sum, [runs, price]) => sum + runs * of(price), 0);
  return {
    skill: version.name,
    agent: adapterOf(lab.profile.runtime).name,
    triggerRuns,
    caseRuns,
    graderCalls,
    reused: jobs.length - open.length,
    tokens: Math.round(total(({ tokens }) => tokens)),
    costUsd: used.some(([, { costUsd }]) => costUsd === null) ? null : total(({ costUsd }) => costUsd!),
    basis: (triggerRuns === 0 || history.trigger) && (caseRuns === 0 || history.case) ? 'history' : 'guess',
  };
}

/** The cap that holds. Where policy limits what is approved unasked, more than that takes a yes. */
export function approveCost(
  { policy, isPriced }: Lab,
  { costUsd }: Forecast,
  { maxCostUsd, costApproved }: TrialOptions,
): number | undefined {
  if (costApproved || policy.every(({ autoApproveCostUsd }) => autoApproveCostUsd === undefined)) return maxCostUsd;
  const judged = judgeCost(policy, costUsd ?? undefined, { canCap: isPriced, maxCostUsd });
  if (!judged.costQuestion) return judged.maxCostUsd;
  throw new SkillmoatError('cost_not_approved', `the evaluation ${judged.costQuestion}`, {
    kind: 'refused',
    hint: 'pass -y to approve it',
  });
}

/** Keeps what these runs took, for the next forecast with this agent and model. */
export function noteHistory(lab: Lab, done: Done[]): void {
  const priceOf = (isTrigger: boolean): Price | undefined => {
    const usages = done.flatMap(({ job, trial }) =>
      (job.kind === 'trigger') === isTrigger && !trial.error ? trial.usage : [],
    );
    const costs = usages.flatMap((usage) => likelyCost(lab, usage) ?? []);
    if (usages.length === 0) return undefined;
    const tokens = mean(usages.map(({ inputTokens, outputTokens }) => inputTokens + outputTokens));
    return { tokens, costUsd: costs.length > 0 ? mean(costs) : null };
  };
  const earlier = readHistory(lab);
  const history = { trigger: priceOf(true) ?? earlier.trigger, case: priceOf(false) ?? earlier.case };
  writeAtomically(historyPath(lab), stateText(history), { durable: false });
}

/** What a run cost or, if its agent should have told that and did not, what its tokens are likely to. */
export function likelyCost({ model = '', prices, isPriced }: Lab, usage: RunUsage): number | null {
  return usage.costUsd ?? priced(usage, model, isPriced ? { [model]: guessedPrice, ...prices } : prices).costUsd;
}

function guess(lab: Lab, tokens: number): Price {
  const inputTokens = tokens * (1 - outputShare);
  const split = { inputTokens, cachedInputTokens: inputTokens * cachedShare, outputTokens: tokens * outputShare };
  return { tokens, costUsd: likelyCost(lab, { ...split, costUsd: null }) };
}

function readHistory(lab: Lab): History {
  return unless(['invalid_state'], () => readStateFile<History>(historyPath(lab))) ?? {};
}

function historyPath({ context, profile, model }: Lab): string {
  return evalsFolder(context, 'history', `${keyOf(JSON.stringify([profile.runtime, model]))}.json`);
}
