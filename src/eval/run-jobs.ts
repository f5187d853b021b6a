import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { realPath } from '../files/read.ts';
import { removeTree } from '../files/remove-tree.ts';
import { count, dollars } from '../text/wording.ts';
import type { SpendingCap } from './budget.ts';
import type { Grade } from './grading/checks.ts';
import { askGrader, gradesOf } from './grading/grade-trial.ts';
import type { Job } from './jobs.ts';
import type { Lab } from './lab.ts';
import type { TrialStore } from './store.ts';
import { runTrial, type Trial } from './trial/run-trial.ts';
import { inSite } from './trial/site.ts';

export interface Done {
  job: Job;
  trial: Trial;
  /** One for each assertion; none for a trigger or a run that failed. */
  grades: Grade[];
  reused: boolean;
}

export interface Workshop {
  lab: Lab;
  store: TrialStore;
  budget: SpendingCap;
  parallel: number;
  /** Folders that no run may read. */
  closed: string[];
}

/** Makes and grades the runs, several at a time. Those that a stop cut short or kept from starting are left out. */
export async function runJobs(workshop: Workshop, jobs: Job[]): Promise<Done[]> {
  const { lab, store, budget, parallel } = workshop;
  const root = realPath(mkdtempSync(join(lab.context.env.TMPDIR || tmpdir(), 'skillmoat-')));
  const done = new Map<Job, Done>();
  const report = () => {
    const { costUsd } = budget.usage;
    lab.context.progress(
      `${done.size} of ${count(jobs.length, 'run')} done${costUsd ? `, ${dollars(costUsd)} spent` : ''}`,
    );
  };
  const workThrough = async (some: Job[]) => {
    const queue = some.values();
    // Each worker keeps its folder's path, so what an agent is asked about the guard's hooks there holds for all its runs.
    const work = async (folder: string) => {
      for (const job of queue) {
        report();
        const result = await runJob(workshop, job, folder);
        if (result) done.set(job, result);
      }
    };
    const workers = Array.from({ length: parallel }, (_, index) => work(join(root, String(index))));
    await Promise.all(workers).catch(async (error: unknown) => {
      budget.stop();
      await Promise.allSettled(workers);
      throw error;
    });
  };
  try {
    await workThrough(jobs);
    // An agent's default model may have changed since.
    const all = [...done.values()];
    const models = new Set(all.filter(({ reused, trial }) => !reused && !trial.error).map(({ trial }) => trial.model));
    const stale = all.filter(({ reused, trial }) => reused && models.size > 0 && !models.has(trial.model));
    for (const { job } of stale) {
      store.forget(job);
      done.delete(job);
    }
    await workThrough(stale.map(({ job }) => job));
  } finally {
    await removeTree(root);
  }
  return jobs.flatMap((job) => done.get(job) ?? []);
}

async function runJob({ lab, store, budget, closed }: Workshop, job: Job, folder: string): Promise<Done | undefined> {
  let trial = store.trial(job);
  const reused = trial !== undefined;
  if (!trial) {
    const made = await budget.spend((meter) => inSite(folder, (site) => runTrial(lab, job, site, meter, closed)));
    if (!made) return undefined;
    trial = made.trial;
    trial.error ??= trial.liveGrades.find(({ passed }) => passed === null)?.evidence;
    if (trial.error) return budget.stopped ? undefined : { job, trial: { ...trial, outputs: [] }, grades: [], reused };
    store.keep(job, trial, made.files);
  }
  if (job.kind === 'trigger') return { job, trial, grades: [], reused };

  const [test, kept] = [job.test, trial];
  let judged = store.grades(job, test);
  if (!judged) {
    const files = store.outputs(job, kept);
    judged = await budget.spend((meter) => inSite(folder, (site) => askGrader(lab, test, kept, files, site, meter)));
    const isWhole = judged?.every(({ passed }) => passed !== null);
    if (!judged || (!isWhole && budget.stopped)) return undefined;
    if (isWhole) store.keepGrades(job, test, judged);
  }
  return { job, trial, grades: gradesOf(test, trial, judged), reused };
}
