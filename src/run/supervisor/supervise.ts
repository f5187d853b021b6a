import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { processIdentity, isRunning } from '../../files/process-identity.ts';
import { statOf, readFolder } from '../../files/read.ts';
import { git, tryGit } from '../../git/git.ts';
import { addWorktree } from '../../git/worktree.ts';
import { packagePath } from '../../package.ts';
import type { Context } from '../../settings/context.ts';
import { count } from '../../text/wording.ts';
import type { LogEvent } from '../log.ts';
import type { RunFiles } from '../store.ts';
import { sweepNowAndThen } from '../sweep.ts';
import { finishRun } from './finish.ts';
import { cancelled, failed, openRun, type OpenRun, type RunEnding } from './open-run.ts';
import { runAgent } from './run-agent.ts';
import { stopIfUnwanted } from './still-wanted.ts';

/** Takes a planned run from the queue to its final state. To stop it, abort with an `RunEnding` as the reason. */
export function supervise(
  context: Context,
  files: RunFiles,
  stop: AbortController,
  echo: (events: LogEvent[]) => void,
): Promise<void> {
  return exclusively(files.lock, async () => {
    const run = openRun(context, files, { echo });
    const dismissWatchdog = startWatchdog(context, files);
    const ticket = await takeTicket(context);
    run.note({ supervisor: processIdentity() });
    run.enter('queued');
    setInterval(() => existsSync(files.cancelled) && stop.abort(cancelled), 100).unref();
    const stopWatching = stopIfUnwanted(run, stop);

    while (ticket.ahead() >= run.plan.maxConcurrentRuns && !stop.signal.aborted) await sleep(100);
    // What goes wrong with other runs must not end this one.
    const sweeping = Promise.allSettled([sweepNowAndThen(context)]);
    await finishRun(run, await work(run, stop).catch((error: unknown) => failed(messageOf(error))));
    stopWatching();
    ticket.release();
    dismissWatchdog();
    await sweeping;
  });
}

async function work(run: OpenRun, stop: AbortController): Promise<RunEnding> {
  const { context, record, plan } = run;
  if (stop.signal.aborted) return stop.signal.reason as RunEnding;
  const overdue: RunEnding = { status: 'timed_out', reason: `it ran past ${count(record.timeoutMinutes, 'minute')}` };
  setTimeout(() => stop.abort(overdue), record.timeoutMinutes * 60_000).unref();

  // The record claims the worktree before it is made, so it must not be someone else's.
  const { env } = context;
  const branch = await tryGit(['show-ref', '--verify', `refs/heads/${record.branch}`], { cwd: record.repository, env });
  if (branch.code === 0) return failed(`the branch ${record.branch} already exists`);
  if (statOf(plan.worktree) || !existsSync(record.repository)) return failed(`${plan.worktree} cannot be made`);
  run.enter('preparing', { status: 'running', startedAt: new Date().toISOString(), worktree: plan.worktree });
  await addWorktree(context, { ...record, path: plan.worktree }, record.baseCommit);
  return runAgent(run, await git(['rev-parse', '--absolute-git-dir'], { cwd: plan.worktree, env }), stop);
}

/**
 * Leaves a sleeping shell outside tmux that recovers the run if this process dies, however it dies: its input closes
 * then. No text of the run reaches that shell.
 */
function startWatchdog({ env }: Context, { id, folder }: RunFiles): () => void {
  const recovery = [process.execPath, packagePath('dist/run-supervisor.cjs'), 'recover', id];
  const watchdog = spawn('/bin/sh', ['-c', 'read -r dismissed || exec "$@"', 'skillmoat-watchdog', ...recovery], {
    cwd: folder,
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.stdin.on('error', () => {});
  return () => watchdog.stdin.end('\n');
}

interface Ticket {
  /** How many runs that came earlier are still waiting or working. */
  ahead(): number;
  release(): void;
}

/**
 * Joins the machine's queue. A run keeps its ticket until it ends and starts when fewer than the limit are ahead of it,
 * which gives both the limit and the order. The ticket of a dead process does not count.
 */
async function takeTicket(context: Context): Promise<Ticket> {
  const folder = join(context.folders.state, 'run-queue');
  const living = () =>
    readFolder(folder).flatMap(({ name }) => {
      const [place, holder] = name.split('_');
      if (holder && isRunning(holder)) return [Number(place)];
      if (holder) rmSync(join(folder, name), { force: true });
      return [];
    });

  mkdirSync(folder, { recursive: true });
  return exclusively(join(folder, 'lock'), () => {
    const place = Math.max(0, ...living()) + 1;
    const path = join(folder, `${place}_${processIdentity()}`);
    writeFileSync(path, '');
    return {
      ahead: () => living().filter((other) => other < place).length,
      release: () => rmSync(path, { force: true }),
    };
  });
}
