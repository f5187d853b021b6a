import type { EvaluationSummary, SideSummary } from '../../protocol/evaluation.ts';
import { differenceInWords } from '../../review/wording/evaluation.ts';
import type { EvalCase, TriggerQuery } from '../../skill/evals/suite.ts';
import { groupBy } from '../../text/order.ts';
import { count } from '../../text/wording.ts';
import type { Done } from '../run-jobs.ts';
import type { CaseResult, CaseRun, CaseSide, TriggerResult } from './evaluation.ts';
import { differenceEstimate, mean, rateEstimate } from './statistics.ts';

export function triggerResult({ prompt, shouldTrigger }: TriggerQuery, skill: string, done: Done[]): TriggerResult {
  const firsts = done.filter(({ trial }) => !trial.error).map(({ trial }) => trial.loaded[0]);
  const rate = firsts.length > 0 ? firsts.filter((name) => name === skill).length / firsts.length : null;
  const rivals = groupBy(
    firsts.flatMap((name) => (name === undefined || name === skill ? [] : name)),
    (name) => name,
  );
  return {
    query: prompt,
    shouldTrigger,
    rate,
    passed: rate === null ? null : rate >= 0.5 === shouldTrigger,
    interval: rate === null ? null : rateEstimate(rate, firsts.length),
    runs: firsts.length,
    instead: Array.from(rivals, ([name, { length }]) => ({ skill: name, runs: length })).sort(
      (a, b) => b.runs - a.runs,
    ),
    errors: done.flatMap(({ trial }) => trial.error ?? []),
  };
}

/** `pathOf` gives a run's folder among the result files. */
export function caseResult(test: EvalCase, done: Done[], pathOf: (run: Done) => string): CaseResult {
  const sideOf = (kind: string): CaseSide => {
    const runs = done.filter(({ job }) => job.kind === kind).map((run) => caseRun(test, run, pathOf(run)));
    return { passRate: meanOf(runs.map(({ score }) => score)), runs };
  };
  const [withSkill, baseline] = [sideOf('withSkill'), sideOf('baseline')];
  const shareOf = (side: CaseSide, index: number) =>
    meanOf(graded(side).map(({ grades }) => Number(grades[index]!.passed)));
  const assertions = test.assertions.map(({ text }, index) => {
    const [own, other] = [shareOf(withSkill, index), shareOf(baseline, index)];
    return { text, withSkill: own, baseline: other, regressed: own !== null && !holds(own) && holds(other) };
  });
  const hasRun = withSkill.runs.some(({ error }) => !error);
  const passed = hasRun ? assertions.every((assertion) => holds(assertion.withSkill)) : null;
  return { id: test.id, prompt: test.prompt, passed, assertions, withSkill, baseline };
}

/** Whether an assertion held in most of a side's runs. */
export function holds(share: number | null): boolean {
  return share !== null && share > 0.5;
}

function caseRun({ assertions }: EvalCase, { job, trial, grades, reused }: Done, path: string): CaseRun {
  const error = trial.error ?? grades.find(({ passed }) => passed === null)?.evidence ?? null;
  return {
    number: job.number,
    path,
    score: error === null ? meanOf(grades.map(({ passed }) => Number(passed))) : null,
    error,
    grades: grades.map((grade, index) => ({ text: assertions[index]!.text, ...grade })),
    answer: trial.answer,
    outputs: trial.outputs,
    calls: trial.calls.map(({ tool, argument, stopped }) => ({ tool, argument, stopped })),
    loaded: trial.loaded,
    usage: trial.usage,
    durationMs: trial.durationMs,
    reused,
  };
}

export function graded({ runs }: CaseSide): CaseRun[] {
  return runs.filter(({ score }) => score !== null);
}

export function tokensOf({ usage }: CaseRun): number {
  return usage.inputTokens + usage.outputTokens;
}

/** Only a case that was graded on both sides is compared, so that an error on one side cannot move the difference. */
export function comparedCases(cases: CaseResult[]): CaseResult[] {
  return cases.filter(({ withSkill, baseline }) => withSkill.passRate !== null && baseline.passRate !== null);
}

export function summariseResults(
  triggers: TriggerResult[],
  cases: CaseResult[],
  { missing, againstVersion }: { missing: number; againstVersion: boolean },
): EvaluationSummary {
  const compared = comparedCases(cases);
  const [withSkill, baseline] = [
    sideSummary(compared.map((each) => each.withSkill)),
    sideSummary(compared.map((each) => each.baseline)),
  ];
  const difference = withSkill && baseline && differenceEstimate(withSkill.passRate, baseline.passRate);
  const score = (results: { passed: boolean | null }[]) => ({
    passed: results.filter(({ passed }) => passed).length,
    total: results.length,
  });
  const caseErrors = cases
    .flatMap((each) => [...each.withSkill.runs, ...each.baseline.runs])
    .filter(({ error }) => error);
  const figures = {
    triggers: score(triggers),
    cases: score(cases),
    withSkill,
    baseline,
    difference,
    effect: difference && (difference.low > 0 ? 'better' : difference.high < 0 ? 'worse' : 'unclear'),
    regressions: cases.flatMap(({ assertions }) => assertions).filter(({ regressed }) => regressed).length,
    errors: triggers.flatMap(({ errors }) => errors).length + caseErrors.length,
  } as const;
  const hasFailed = figures.effect === 'worse' || [...triggers, ...cases].some(({ passed }) => passed === false);
  const isWhole = figures.errors + missing === 0;
  return {
    passed: !hasFailed && isWhole,
    undecided: !hasFailed && !isWhole,
    conclusion: conclusionOf(figures, againstVersion),
    ...figures,
  };
}

function sideSummary(sides: CaseSide[]): SideSummary | null {
  const runs = sides.flatMap(graded);
  if (runs.length === 0) return null;
  const costs = runs.map(({ usage }) => usage.costUsd);
  return {
    runs: runs.length,
    passRate: rateEstimate(mean(sides.map(({ passRate }) => passRate!)), runs.length),
    tokens: mean(runs.map(tokensOf)),
    seconds: mean(runs.map(({ durationMs }) => durationMs / 1000)),
    costUsd: costs.includes(null) ? null : meanOf(costs),
  };
}

/** An interval of the difference that is narrower than this says that there is little difference, not that runs are lacking. */
const widestTelling = 0.3;

function conclusionOf(
  { difference, effect, withSkill, cases }: Omit<EvaluationSummary, 'passed' | 'conclusion'>,
  againstVersion: boolean,
): string {
  const [tested, other] = againstVersion ? ['This version', 'the other'] : ['The skill', 'no skill'];
  if (cases.total === 0) return 'No case was run, so this does not say whether the skill helps.';
  if (!difference || !withSkill) return 'No case was graded on both sides, so there is nothing to compare.';
  const by = differenceInWords(difference);
  if (effect !== 'unclear') return `${tested} does ${effect} than ${other} on these cases: ${by}.`;
  if (difference.high - difference.low < widestTelling)
    return `${tested} does about as well as ${other} on these cases: ${by}.`;
  return `With ${count(withSkill.runs, 'run')} a side, the runs are too few to tell whether ${tested.toLowerCase()} does better or worse than ${other}.`;
}

function meanOf(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? mean(known) : null;
}
