import { headlessOf } from '../../agents/registry.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import type { EvalCase } from '../../skill/evals/suite.ts';
import type { Lab } from '../lab.ts';
import { driveAgent, type Meter } from '../trial/drive-agent.ts';
import type { Trial } from '../trial/run-trial.ts';
import { enclosedAgent, type Site } from '../trial/site.ts';
import { checkTool, isLiveCheck, searchText, type Grade } from './checks.ts';
import { graderPrompt, readGrades, workOf } from './question.ts';

export function sentencesToGrade({ assertions }: EvalCase): string[] {
  return assertions.flatMap(({ kind, text }) => (kind === 'sentence' ? text : []));
}

/** A grade for each assertion, in order, given those of the sentences. */
export function gradesOf({ assertions }: EvalCase, trial: Trial, ofSentences: Grade[]): Grade[] {
  const [live, judged] = [[...trial.liveGrades], [...ofSentences]];
  return assertions.map((assertion) => {
    if (isLiveCheck(assertion)) return live.shift()!;
    if (assertion.kind === 'text') return searchText(assertion, trial.answer);
    return assertion.kind === 'tool' ? checkTool(assertion, trial.calls) : judged.shift()!;
  });
}

/** Has a model grade the sentences, in one call with no tools. */
export async function askGrader(
  lab: Lab,
  test: EvalCase,
  trial: Trial,
  files: SkillFile[],
  site: Site,
  meter: Meter,
): Promise<Grade[]> {
  const headless = headlessOf(lab.profile.runtime);
  const [sentences, work] = [sentencesToGrade(test), lab.maskSecrets(workOf(trial, files))];
  const context = { ...lab.context, cwd: site.work, env: lab.agentEnv };
  const model = lab.graderModel;
  const { program, args: profileArgs } = lab.profile;
  const question = { program, prompt: graderPrompt(test, sentences, work), model, profileArgs };
  const launch = await (await headless.evaluation()).question(context, question);
  const { words, agentHome } = enclosedAgent(lab, context, launch, site, { closed: [], open: [] });
  let usedTool = false;
  const { error, report } = await driveAgent({
    context,
    words,
    launch,
    reader: (await headless.command()).readStream({ skills: [], model, agentHome, prices: lab.prices }),
    timeoutMinutes: lab.timeoutMinutes,
    meter,
    watch(_account, entries) {
      usedTool ||= entries.some(({ type }) => type === 'tool');
      return usedTool ? { failure: 'it called a tool' } : undefined;
    },
  });
  if (!error) return readGrades(report, sentences.length, work);
  return sentences.map(() => ({ passed: null, evidence: `the grader failed: ${lab.maskSecrets(error)}` }));
}
