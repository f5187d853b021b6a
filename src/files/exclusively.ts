import { mkdirSync, readdirSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError, unless } from '../error.ts';
import { isRunning, processIdentity } from './process-identity.ts';
import { uniqueId } from './write-atomically.ts';

export interface ExclusiveOptions {
  timeoutMs?: number;
  /** Told once if another process has to be waited for. */
  progress?: (message: string) => void;
}

const defaultTimeoutMs = 600_000;

/**
 * Runs an action while no other action on this machine holds the same folder. A killed holder is noticed at once.
 *
 * Each contender leaves a claim under a name of its own and holds the folder if it then sees no other living claim.
 * Clearing a dead claim can therefore never remove a living one.
 */
export async function exclusively<T>(
  folder: string,
  action: () => T | Promise<T>,
  options: ExclusiveOptions = {},
): Promise<T> {
  const name = `${processIdentity()}_${uniqueId()}`;
  const claim = join(folder, name);
  const deadline = Date.now() + (options.timeoutMs ?? defaultTimeoutMs);

  for (let attempt = 0; ; attempt++) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(claim, '');
    const rival = readdirSync(folder).find((other) => other !== name && isLivingClaim(folder, other));
    if (!rival) break;
    unlinkSync(claim);
    if (Date.now() > deadline) {
      throw new SkillmoatError('busy', `process ${parseInt(rival)} is still working on the same files`, {
        hint: 'let it finish or stop it, then try again',
      });
    }
    if (attempt === 8) options.progress?.('Waiting for another skillmoat command');
    await new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(2 ** attempt * 2, 80)));
  }

  try {
    return await action();
  } finally {
    unless(['ENOENT'], () => unlinkSync(claim));
  }
}

function isLivingClaim(folder: string, name: string): boolean {
  if (isRunning(name.split('_')[0]!)) return true;
  rmSync(join(folder, name), { force: true });
  return false;
}
