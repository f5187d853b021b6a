import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../error.ts';
import { sha256 } from '../files/hash.ts';
import { readFolder, statOf } from '../files/read.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';
import type { SkillFile } from '../skill/bundle.ts';
import type { EvalCase } from '../skill/evals/suite.ts';
import { writeFiles } from '../skill/write-files.ts';
import type { Grade } from './grading/checks.ts';
import { sentencesToGrade } from './grading/grade-trial.ts';
import type { Job } from './jobs.ts';
import type { Trial } from './trial/run-trial.ts';

const keptForMs = 30 * 24 * 3600 * 1000;

export function evalsFolder(context: Context, ...parts: string[]): string {
  return join(context.folders.state, 'evals', ...parts);
}

/**
 * Finished runs and their grades. A baseline's is kept for a month. The others are kept only until their evaluation is
 * complete, so that it can be resumed, and so that the next one samples the skill afresh.
 */
export class TrialStore {
  readonly #root: string;
  readonly #graderModel: string | undefined;

  constructor(context: Context, graderModel: string | undefined) {
    this.#root = evalsFolder(context, 'trials');
    this.#graderModel = graderModel;
  }

  trial(job: Job): Trial | undefined {
    const path = this.#path(job, 'trial.json');
    return Date.now() - (statOf(path)?.mtimeMs ?? 0) < keptForMs
      ? this.#read<{ trial: Trial }>(path)?.trial
      : undefined;
  }

  keep(job: Job, trial: Trial, files: SkillFile[]): void {
    this.forget(job);
    mkdirSync(this.#path(job), { recursive: true, mode: 0o700 });
    writeFiles(this.#path(job, 'outputs'), files);
    writeAtomically(this.#path(job, 'trial.json'), stateText({ trial }), { durable: false });
  }

  outputs(job: Job, { outputs }: Trial): SkillFile[] {
    return outputs.map((path) => ({ path, bytes: readFileSync(this.#path(job, 'outputs', path)), executable: false }));
  }

  grades(job: Job, test: EvalCase): Grade[] | undefined {
    return sentencesToGrade(test).length === 0
      ? []
      : this.#read<{ grades: Grade[] }>(this.#gradesPath(job, test))?.grades;
  }

  keepGrades(job: Job, test: EvalCase, grades: Grade[]): void {
    writeAtomically(this.#gradesPath(job, test), stateText({ grades }), { durable: false });
  }

  forget(job: Job): void {
    rmSync(this.#path(job), { recursive: true, force: true });
  }

  forgetOld(): void {
    for (const path of readFolder(this.#root).map(({ name }) => join(this.#root, name)))
      if (Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > keptForMs) rmSync(path, { recursive: true, force: true });
  }

  #path({ key }: Job, ...parts: string[]): string {
    return join(this.#root, key, ...parts);
  }

  #gradesPath(job: Job, test: EvalCase): string {
    return this.#path(
      job,
      `${sha256(JSON.stringify([this.#graderModel, test.expected, sentencesToGrade(test)]))}.json`,
    );
  }

  /** A record that a crash cut short only means one more run. */
  #read<Content>(path: string): Content | undefined {
    return unless(['invalid_state'], () => readStateFile<Content>(path));
  }
}
