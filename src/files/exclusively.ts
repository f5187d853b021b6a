import { closeSync, constants, mkdirSync, openSync, readdirSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SkillmoatError, unless } from '../error.ts';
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

  let withdraw: () => void;
  for (let attempt = 0; ; attempt++) {
    mkdirSync(folder, { recursive: true });
    withdraw = stake(claim);
    const rival = readdirSync(folder).find((other) => other !== name && isLivingClaim(folder, other));
    if (!rival) break;
    withdraw();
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
    withdraw();
  }
}

/** libuv's flag for a file that nothing else can open. Windows closes it when its process ends, however that ends. */
const unshared = 0x1000_0000;

/** Leaves a claim, and gives the means to withdraw it. */
function stake(claim: string): () => void {
  const held =
    process.platform === 'win32' ? openSync(claim, constants.O_CREAT | constants.O_WRONLY | unshared) : undefined;
  if (held === undefined) writeFileSync(claim, '');
  return () => {
    if (held !== undefined) closeSync(held);
    unless(goneOrGoing, () => unlinkSync(claim));
  };
}

/** On Windows a rival may be deleting the same claim. */
const goneOrGoing = process.platform === 'win32' ? ['ENOENT', 'EPERM', 'EBUSY'] : ['ENOENT'];

function isHeld(claim: string): boolean {
  try {
    closeSync(openSync(claim, 'r'));
    return false;
  } catch (error) {
    return !hasCode(error, 'ENOENT');
  }
}

function isLivingClaim(folder: string, name: string): boolean {
  const claim = join(folder, name);
  // Windows soon gives a dead process's id to another.
  if (process.platform === 'win32' ? isHeld(claim) : isRunning(name.split('_')[0]!)) return true;
  unless(goneOrGoing, () => rmSync(claim, { force: true }));
  return false;
}
