import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { resultNames } from '../../skill/evals/results.ts';
import { writeFiles } from '../../skill/write-files.ts';
import type { CaseRun, Evaluation } from './evaluation.ts';
import { junitOf } from './junit.ts';
import { resultPage } from './page.ts';
import { mean, standardDeviation } from './statistics.ts';
import { comparedCases, graded, tokensOf } from './tally.ts';

/** The specification's name for the baseline. */
export function baselineName(againstVersion: boolean): string {
  return againstVersion ? 'old_skill' : 'without_skill';
}

/** Writes the specification's files, `results.json`, `junit.xml` and `report.html`. `outputsOf` reads one run's files. */
export function writeResults(evaluation: Evaluation, outputsOf: (run: CaseRun) => SkillFile[]): void {
  const write = (path: string, text: string) =>
    writeAtomically(join(evaluation.folder, path), text, { durable: false });
  const writeJson = (path: string, value: unknown) => write(path, `${JSON.stringify(value, null, 2)}\n`);
  for (const run of evaluation.cases.flatMap(({ withSkill, baseline }) => [...withSkill.runs, ...baseline.runs])) {
    const outputs = join(evaluation.folder, run.path, 'outputs');
    rmSync(outputs, { recursive: true, force: true });
    mkdirSync(outputs, { recursive: true });
    writeFiles(outputs, outputsOf(run));
    write(`${run.path}/answer.md`, run.answer);
    writeJson(`${run.path}/timing.json`, { total_tokens: tokensOf(run), duration_ms: run.durationMs });
    writeJson(`${run.path}/grading.json`, gradingOf(run));
  }
  writeJson('benchmark.json', benchmarkOf(evaluation));
  writeJson(resultNames.json, evaluation);
  write(resultNames.junit, junitOf(evaluation));
  write(resultNames.page, resultPage(evaluation, outputsOf));
}

function gradingOf({ grades, score, error }: CaseRun) {
  const tally = (outcome: boolean) => grades.filter(({ passed }) => passed === outcome).length;
  return {
    assertion_results: grades,
    summary: { passed: tally(true), failed: tally(false), total: grades.length, pass_rate: score },
    ...(error !== null && { error }),
  };
}

function benchmarkOf({ cases, against, summary }: Evaluation) {
  if (!summary.withSkill || !summary.baseline) return { run_summary: {} };
  const spread = (values: number[]) => ({ mean: mean(values), stddev: standardDeviation(values) });
  const [own, other] = (['withSkill', 'baseline'] as const).map((side) => {
    const runs = comparedCases(cases).flatMap((each) => graded(each[side]));
    return {
      pass_rate: { ...spread(runs.map(({ score }) => score!)), mean: summary[side]!.passRate.value },
      time_seconds: spread(runs.map(({ durationMs }) => durationMs / 1000)),
      tokens: spread(runs.map(tokensOf)),
    };
  });
  const keys = ['pass_rate', 'time_seconds', 'tokens'] as const;
  const delta = Object.fromEntries(keys.map((key) => [key, own![key].mean - other![key].mean]));
  return { run_summary: { with_skill: own, [baselineName(against !== null)]: other, delta } };
}
