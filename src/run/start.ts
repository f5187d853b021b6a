import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { SkillmoatError, unless } from '../error.ts';
import { exclusively } from '../files/exclusively.ts';
import { isRunning, processIdentity } from '../files/process-identity.ts';
import { readText } from '../files/read.ts';
import { packagePath } from '../package.ts';
import type { Context } from '../settings/context.ts';
import { shareReports } from './enclosure/share-reports.ts';
import { environmentForTmux } from './environment.ts';
import { writeCopy } from './plan/admit-skills.ts';
import type { RunOptions } from './plan/options.ts';
import { planRun, type PlannedRun } from './plan/plan.ts';
import type { RunRecord } from './record.ts';
import { getRun } from './runs.ts';
import { runFiles, runsFolder, writeStored, type RunFiles } from './store.ts';
import { sessionProcess, startSession } from './tmux.ts';

const startWithinMs = 60_000;

/**
 * Checks and queues a run of the project in the working folder, and returns its record. From then on the run does not
 * depend on this process. With an `id` it is safe to call again, even after being killed halfway.
 *
 * @example
 * const { id } = await startRun(context, { skill: 'pr-summary', arguments: 'since v2' });
 * const { status, report } = await waitForRun(context, id);
 */
export async function startRun(context: Context, options: RunOptions): Promise<RunRecord> {
  const files = runFiles(context, options.id ?? newId());
  if (existsSync(files.record)) return getRun(context, files.id);
  const planned = await planRun(context, files, options);

  context.progress('Starting the run');
  await exclusively(join(runsFolder(context), '.starting'), async () => {
    // An earlier call may have been killed after it started the session.
    if (await hasStarted(context, files.id)) return;
    if (await recordAppears(files, await launch(context, files, planned))) return;
    const reason = readText(files.crash) ?? 'its supervisor ended at once';
    rmSync(files.folder, { recursive: true, force: true });
    throw new SkillmoatError('run_not_started', `the run did not start: ${reason}`);
  });
  return getRun(context, files.id);
}

/** Whether a run exists. If a start got as far as its session, this waits for what comes of it. */
export async function hasStarted(context: Context, id: string): Promise<boolean> {
  const files = runFiles(context, id);
  const isUnsure = !existsSync(files.record) && existsSync(files.folder);
  const supervisor = isUnsure ? await sessionProcess(files, context.env) : undefined;
  return supervisor ? recordAppears(files, supervisor) : existsSync(files.record);
}

async function recordAppears(files: RunFiles, supervisor: number): Promise<boolean> {
  const identity = processIdentity(supervisor);
  const deadline = Date.now() + startWithinMs;
  while (!existsSync(files.record) && isRunning(identity)) {
    // Every other start waits behind this one.
    if (Date.now() > deadline) unless(['ESRCH'], () => process.kill(supervisor, 'SIGKILL'));
    await sleep(4);
  }
  return existsSync(files.record);
}

async function launch(
  context: Context,
  files: RunFiles,
  { plan, copies, requested, profileEnv }: PlannedRun,
): Promise<number> {
  rmSync(files.folder, { recursive: true, force: true });
  mkdirSync(files.folder, { recursive: true, mode: 0o700 });
  for (const [folder, copy] of copies) {
    writeCopy(folder, copy);
    await setImmediate();
  }
  if (plan.enclosure) await shareReports(context, files, requested);
  writeStored(files.plan, plan);
  // Left alone, V8 lets a long event stream's garbage take 40 MB more.
  const node = [process.execPath, '--max-semi-space-size=2'];
  const supervisor = [...node, packagePath('dist/run-supervisor.cjs'), 'supervise', files.id];
  return startSession(files, supervisor, environmentForTmux(context.env, profileEnv));
}

function newId(): string {
  return Array.from({ length: 8 }, () => Math.floor(Math.random() * 16).toString(16)).join('');
}
