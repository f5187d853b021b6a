import { join } from 'node:path';
import { skillAt } from '../catalog/catalog.ts';
import { SkillmoatError } from '../error.ts';
import type { UpdateTest } from '../install/pipeline.ts';
import type { Approved, Review } from '../install/review.ts';
import { isFolder } from '../project/status.ts';
import { evaluationRecordSchema } from '../protocol/evaluation.ts';
import type { Context } from '../settings/context.ts';
import { readSuite } from '../skill/evals/read-suite.ts';
import { count } from '../text/wording.ts';
import { prepare } from './evaluate.ts';
import { suiteOf, type Comparison } from './jobs.ts';
import { openLab, type Lab } from './lab.ts';
import type { TrialOptions } from './options.ts';
import { skillsOfPlugin } from './plugin-skills.ts';
import type { Evaluation } from './results/evaluation.ts';
import { installedVersion, pluginVersion, readInstalled, updatedVersion, type Version } from './versions.ts';

export interface UpdateTestOptions extends Omit<TrialOptions, 'output'> {
  onEvaluation?: (evaluation: Evaluation) => void;
}

/** A test for `update` that runs a skill's tests on both versions. The cap holds for all skills together. */
export async function updateTester(
  context: Context,
  options: UpdateTestOptions,
): Promise<NonNullable<UpdateTest['testUpdate']>> {
  const lab = await openLab(context, options);
  let leftUsd = options.maxCostUsd;
  const run = async (comparison: Comparison) => {
    const evaluation = await (await prepare(lab, comparison, { ...options, maxCostUsd: leftUsd })).start();
    if (leftUsd !== undefined) leftUsd -= evaluation.usage.costUsd ?? 0;
    return evaluation;
  };

  const compareAll: NonNullable<UpdateTest['testUpdate']> = async (name, folder, approved) => {
    const update = approved.find((each) => each.name === name);
    // A dependant without tests has no say, even if it could not be run.
    if (!update && !(isFolder(folder) && hasTests({ name, bundle: await readInstalled(folder) }))) return {};
    const pairs = update?.origin.wholePlugin
      ? await pluginPairs(lab, update, folder)
      : [await skillPair(lab, update, folder, approved)];
    const withTests = pairs.filter((pair) => pair.some(hasTests));
    if (update && withTests.length === 0)
      context.warn(`neither version of ${name} has tests, so they were not compared`);
    let result: Awaited<ReturnType<typeof compareAll>> = {};
    for (const pair of withTests) if (!result.reason) result = await compare(...pair);
    return result;
  };

  const compare = async (against: Version, version: Version) => {
    if (options.signal?.aborted) return { reason: 'the evaluation was stopped' };
    // The new version must not choose what it is judged by.
    const owner = hasTests(against) ? against : version;
    const [suite, tested] = [suiteOf(owner, options.only), owner.bundle];
    const evaluation = await run({ version, against, suite, tested });
    options.onEvaluation?.(evaluation);
    return {
      reason: await whyWorse(evaluation, { against, suite, tested }),
      evaluation: { ...evaluationRecordSchema.parse(evaluation), folder: evaluation.folder },
    };
  };

  const whyWorse = async (
    evaluation: Evaluation,
    { against, suite, tested }: Omit<Comparison, 'version'> & { against: Version },
  ) => {
    const { summary, triggers } = evaluation;
    const see = `see ${join(evaluation.folder, 'report.html')}`;
    if (summary.regressions > 0)
      return `the new version fails ${count(summary.regressions, 'assertion')} that the installed one passes; ${see}`;
    if (summary.effect === 'worse') return `the new version does worse at its cases; ${see}`;
    if (!isWhole(evaluation)) return `its evaluation did not finish; ${see}`;
    const failing = suite.triggers.filter((_, index) => !triggers[index]!.passed);
    if (failing.length === 0) return undefined;
    const before = await run({
      version: against,
      against: undefined,
      suite: { ...suite, triggers: failing, cases: [] },
      tested,
    });
    if (!isWhole(before)) return `its evaluation did not finish; ${see}`;
    const lost = before.summary.triggers.passed;
    return lost > 0
      ? `the new version fails ${count(lost, 'trigger')} that the installed one passes; ${see}`
      : undefined;
  };
  return (...update) =>
    compareAll(...update).catch((error: unknown) => {
      if (!(error instanceof SkillmoatError) || ['cancelled', 'cost_not_approved'].includes(error.code)) throw error;
      return { reason: `it could not be evaluated: ${error.message}` };
    });
}

type Update = Review & Approved;
/** The installed version, and the new one. */
type VersionPair = [Version, Version];

async function skillPair(
  lab: Lab,
  update: Update | undefined,
  folder: string,
  approved: Update[],
): Promise<VersionPair> {
  const installed = await installedVersion(lab, await skillAt(lab.context, folder, { switchesOf: [] }), false);
  const own = update ? { ...update, name: installed.name } : installed;
  return [installed, await updatedVersion(lab, own, approved)];
}

/** One for each skill that both versions of a plugin have. */
async function pluginPairs(lab: Lab, update: Update, folder: string): Promise<VersionPair[]> {
  const earlier = await skillsOfPlugin(lab, await readInstalled(folder), update.accepted);
  const pairs: VersionPair[] = [];
  for (const skill of await skillsOfPlugin(lab, update.bundle, update.accepted)) {
    const before = earlier.find(({ name }) => name === skill.name);
    if (before) pairs.push([await pluginVersion(lab, before), await pluginVersion(lab, skill)]);
  }
  return pairs;
}

function hasTests({ bundle, name }: Pick<Version, 'bundle' | 'name'>): boolean {
  const { triggers, cases } = readSuite(bundle, name);
  return triggers.length + cases.length > 0;
}

function isWhole({ runs, summary }: Evaluation): boolean {
  return runs.missing + summary.errors === 0;
}
