import { mkdirSync } from 'node:fs';
import { evaluationRecordSchema, type EvaluationRecord } from '../protocol/evaluation.ts';
import type { Context } from '../settings/context.ts';
import { folderName } from '../skill/names.ts';
import { groupBy } from '../text/order.ts';
import { SpendingCap } from './budget.ts';
import { approveCost, forecastOf, likelyCost, noteHistory } from './forecast.ts';
import { sentencesToGrade } from './grading/grade-trial.ts';
import { planJobs, suiteOf, type Comparison } from './jobs.ts';
import { openLab, type Lab } from './lab.ts';
import { evalDefaults, type EvalOptions, type Forecast, type TrialOptions } from './options.ts';
import { keepRecord } from './records.ts';
import { conductOf } from './results/conduct.ts';
import type { Evaluation } from './results/evaluation.ts';
import { chosenFolder, keepOutOfSkills, nextIteration } from './results/result-folder.ts';
import { caseResult, summariseResults, triggerResult } from './results/tally.ts';
import { baselineName, writeResults } from './results/write-results.ts';
import { runJobs, type Done } from './run-jobs.ts';
import { evalsFolder, TrialStore } from './store.ts';
import { resolveVersion } from './versions.ts';

/**
 * Runs a skill's tests in a real agent: whether it loads when it should, and whether the work is better with it.
 *
 * @example const { summary } = await evaluate(context, { target: 'skills/pdf', agent: 'codex', maxCostUsd: 5 });
 */
export async function evaluate(context: Context, options: EvalOptions = {}): Promise<Evaluation> {
  const evaluation = await (await prepareNamed(context, options)).start();
  if (evaluation.runs.missing === 0) keepRecord(context, evaluation.digest, evaluationRecordSchema.parse(evaluation));
  return evaluation;
}

/** The runs that `evaluate` would make, and what they are likely to cost. */
export async function forecastEvaluation(context: Context, options: EvalOptions = {}): Promise<Forecast> {
  return (await prepareNamed(context, options)).forecast;
}

async function prepareNamed(context: Context, options: EvalOptions) {
  const lab = await openLab(context, options);
  const version = await resolveVersion(lab, options.target ?? '.', options);
  const suite = suiteOf(version, options.only);
  for (const { file, line, message } of suite.problems.slice(0, 5)) context.warn(`${file}:${line}: ${message}`);
  const against = options.against === undefined ? undefined : await resolveVersion(lab, options.against, options);
  return prepare(lab, { version, against, suite, tested: version.bundle }, options);
}

/** Plans the runs of approved versions. Nothing is spent or changed until `start`. */
export async function prepare(lab: Lab, comparison: Comparison, options: TrialOptions) {
  const { context } = lab;
  const output = options.output === undefined ? undefined : chosenFolder(context, options.output);
  const jobs = await planJobs(lab, comparison, options);
  const store = new TrialStore(context, lab.graderModel);
  const nothingKept: Pick<TrialStore, 'trial' | 'grades'> = {
    trial: () => undefined,
    grades: (_job, test) => (sentencesToGrade(test).length === 0 ? [] : undefined),
  };
  const forecast = forecastOf(lab, comparison.version, jobs, options.fresh ? nothingKept : store);

  async function start(): Promise<Evaluation> {
    await options.onForecast?.(forecast);
    const budget = new SpendingCap(
      approveCost(lab, forecast, options),
      options.signal,
      (usage) => likelyCost(lab, usage) ?? 0,
    );
    // A folder that cannot be made must not show only after the runs have been paid for.
    if (output) mkdirSync(output, { recursive: true });
    store.forgetOld();
    if (options.fresh) for (const job of jobs) store.forget(job);
    const started = Date.now();
    const closed = [evalsFolder(context), context.folders.cache, ...(output ? [output] : [])];
    const done = await runJobs(
      { lab, store, budget, parallel: options.parallel ?? evalDefaults.parallel, closed },
      jobs,
    );

    const repeat = options.repeat ?? evalDefaults.repeat;
    const missing = jobs.length - done.length;
    const { triggers, cases, runAt } = tally(comparison, done, repeat);
    const { version, against } = comparison;
    const record: EvaluationRecord = {
      agent: lab.profile.runtime,
      model: done.find(({ trial }) => !trial.error)?.trial.model ?? lab.model ?? null,
      against: against?.bundle.digest ?? null,
      repeat,
      ranAt: new Date(started).toISOString(),
      summary: summariseResults(triggers, cases, { missing, againstVersion: against !== undefined }),
    };
    const reused = done.filter((run) => run.reused).length;
    const evaluation: Evaluation = {
      skill: version.name,
      digest: version.bundle.digest,
      triggers,
      cases,
      ...record,
      conduct: conductOf(version, done),
      runs: { made: done.length - reused, reused, missing, stopped: missing > 0 ? (budget.stopped ?? null) : null },
      usage: budget.usage,
      seconds: (Date.now() - started) / 1000,
      folder: output ?? nextIteration(context, version.name),
    };
    keepOutOfSkills(evaluation.folder, [version.folder, against?.folder]);
    writeResults(evaluation, ({ path }) => store.outputs(runAt.get(path)!.job, runAt.get(path)!.trial));
    noteHistory(lab, done);
    if (missing + record.summary.errors === 0) for (const job of jobs) if (job.kind !== 'baseline') store.forget(job);
    return evaluation;
  }
  return { forecast, start };
}

function tally({ version, against, suite }: Comparison, done: Done[], repeat: number) {
  const byTest = groupBy(done, ({ job }) => job.test);
  const runAt = new Map<string, Done>();
  const slugs = new Set<string>();
  const cases = suite.cases.map((test, index) => {
    const plain = folderName(test.id).slice(0, 100);
    const slug = slugs.has(plain) ? `${plain}.${index + 1}` : plain;
    slugs.add(slug);
    return caseResult(test, byTest.get(test) ?? [], (run) => {
      const side = run.job.kind === 'withSkill' ? 'with_skill' : baselineName(against !== undefined);
      const path = `eval-${slug}/${side}${repeat > 1 ? `/run-${run.job.number}` : ''}`;
      runAt.set(path, run);
      return path;
    });
  });
  const triggers = suite.triggers.map((test) => triggerResult(test, version.name, byTest.get(test) ?? []));
  return { triggers, cases, runAt };
}
