import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, messageOf, SkillmoatError } from '../error.ts';
import { exclusively } from '../files/exclusively.ts';
import { stayConnected, type DialOptions } from './link/dial.ts';
import { describeRunner, openSession } from './link/session.ts';
import { scratchRoot, type LocalRunner } from './runner.ts';
import { Ledger } from './runs/ledger.ts';
import { clearLeftWorktrees } from './skills/change-worktree.ts';
import { clearExpiredPreviews } from './skills/previewed.ts';

const sweepEveryMs = 10 * 60_000;

/**
 * Works for the server until the signal aborts. Runs do not depend on it: they go on, and the next start reports them.
 * It throws `runner_revoked`, having cancelled them, `wrong_version` or `runner_busy`.
 */
export async function serveAsRunner(runner: LocalRunner, options: DialOptions = {}): Promise<void> {
  // Settings that cannot be read are better heard of now than by the server.
  describeRunner(runner);
  mkdirSync(runner.folder, { recursive: true, mode: 0o700 });
  try {
    await exclusively(join(runner.folder, 'lock'), () => work(runner, options), { timeoutMs: 3000 });
  } catch (error) {
    if (!hasCode(error, 'busy')) throw error;
    throw new SkillmoatError('runner_busy', `this runner is already running: ${error.message}`, {
      hint: 'stop that one, or pair another with --data DIR',
    });
  }
}

async function work(runner: LocalRunner, options: DialOptions): Promise<void> {
  const warn = (error: unknown) => runner.context.warn(messageOf(error));
  rmSync(scratchRoot(runner), { recursive: true, force: true });
  await clearLeftWorktrees(runner).catch(warn);
  const ledger = await Ledger.open(runner);
  const sweep = async () => {
    clearExpiredPreviews(runner);
    await ledger.sweep();
  };
  const timer = setInterval(() => void sweep().catch(warn), sweepEveryMs);
  sweep().catch(warn);
  try {
    await stayConnected(runner, (link) => openSession(runner, ledger, link), options);
  } catch (error) {
    // Nobody would hear of what they spend or push.
    if (hasCode(error, 'runner_revoked')) await ledger.cancelAll();
    throw error;
  } finally {
    clearInterval(timer);
    ledger.close();
  }
}
