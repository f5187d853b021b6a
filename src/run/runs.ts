import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { hasCode, SkillmoatError } from '../error.ts';
import { isRunning } from '../files/process-identity.ts';
import { readFolder } from '../files/read.ts';
import { readStateFile } from '../files/state-file.ts';
import { isFinal, runIdPattern, type RunLogEntry } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';
import { readLog } from './log.ts';
import { type RunRecord, readRecord, readSummary, summaryOf, type RunSummary } from './record.ts';
import { runFiles, runsFolder, type RunFiles } from './store.ts';
import type { Progress } from './supervisor/open-run.ts';
import { attachTo, type TmuxCommand } from './tmux.ts';

const cancelWithinMs = 4 * 60_000;

/** A run's record. If the run lost its supervisor, say to a reboot, it is first brought to its final state. */
export async function getRun(context: Context, id: string): Promise<RunRecord> {
  const files = runFiles(context, id);
  const record = readRecord(files);
  if (isFinal(record.status) || isSupervised(files)) return record;
  await (await import('./supervisor/recover.ts')).recoverRun(context, files, 2000);
  return readRecord(files);
}

/** The runs on this machine, newest first, each brought up to date as by `getRun`. One that cannot be read is warned of. */
export async function listRuns(context: Context): Promise<RunSummary[]> {
  const folder = runsFolder(context);
  const ids = readFolder(folder).flatMap(({ name }) => (runIdPattern.test(name) ? name : []));
  const summaries: RunSummary[] = [];
  for (const [index, id] of ids.entries()) {
    if (index % 100 === 99) {
      context.progress(`Reading run ${index + 1} of ${ids.length}`);
      // A supervisor or runner with a long history has other things to attend to.
      await setImmediate();
    }
    try {
      const summary = readSummary(join(folder, id));
      if (summary) summaries.push(isFinal(summary.status) ? summary : summaryOf(await getRun(context, id)));
    } catch (error) {
      if (!hasCode(error, 'invalid_state')) throw error;
      context.warn(error.message);
    }
  }
  return summaries.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

interface FollowOptions {
  /** The `offset` of the last entry already seen. */
  offset?: number;
  /** `false` ends at what has been written so far. */
  wait?: boolean;
  /** Ends the following, not the run. */
  signal?: AbortSignal;
}

/**
 * Yields a run's log, phases included, in batches as it is written. It ends when the record is final.
 *
 * @example for await (const entries of followRun(context, id, { offset })) relay(entries);
 */
export async function* followRun(
  context: Context,
  id: string,
  { offset = 0, wait = true, signal }: FollowOptions = {},
): AsyncGenerator<RunLogEntry[]> {
  const { log } = runFiles(context, id);
  let [isOver, sawResult, checked] = [false, false, 0];
  for (;;) {
    if (sawResult || Date.now() - checked > 500) {
      isOver = isFinal((await getRun(context, id)).status);
      checked = Date.now();
    }
    for (let page; !signal?.aborted && (page = readLog(log, offset)).offset > offset; offset = page.offset) {
      sawResult ||= page.entries.at(-1)?.type === 'result';
      yield page.entries;
    }
    if (isOver || !wait || signal?.aborted) return;
    await sleep(sawResult ? 2 : 20);
  }
}

/** The record, once it is final. */
export async function waitForRun(context: Context, id: string): Promise<RunRecord> {
  for (;;) {
    const record = await getRun(context, id);
    if (isFinal(record.status)) return record;
    await sleep(50);
  }
}

/** Stops a run and returns its final record. One that had ended, or had begun to push, keeps its own outcome. */
export async function cancelRun(context: Context, id: string): Promise<RunRecord> {
  const files = runFiles(context, id);
  if (!isFinal(readRecord(files).status)) writeFileSync(files.cancelled, '');
  const deadline = Date.now() + cancelWithinMs;
  for (; Date.now() < deadline; await sleep(50)) {
    const record = await getRun(context, id);
    if (isFinal(record.status)) return record;
  }
  throw new SkillmoatError('timed_out', `run ${id} was told to stop, but has not ended yet`, {
    hint: `run \`skillmoat runs show ${id}\` later`,
  });
}

/** The command that attaches to a run's terminal; with `control`, through tmux's control mode, over pipes. */
export async function attachCommand(context: Context, id: string, { control = false } = {}): Promise<TmuxCommand> {
  const { status } = await getRun(context, id);
  if (isFinal(status))
    throw new SkillmoatError('run_over', `run ${id} is over (${status})`, {
      hint: `run \`skillmoat runs logs ${id}\``,
    });
  return attachTo(runFiles(context, id), control);
}

function isSupervised(files: RunFiles): boolean {
  return isRunning(readStateFile<Progress>(files.progress)?.supervisor ?? '');
}
