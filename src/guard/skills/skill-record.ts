import { exclusively } from '../../files/exclusively.ts';
import { isRunning, processIdentity } from '../../files/process-identity.ts';
import { readText } from '../../files/read.ts';
import { uniqueId, writeAtomically } from '../../files/write-atomically.ts';
import type { Grant } from '../../grant/grant.ts';
import type { Verdict } from '../../grant/level.ts';
import type { Context } from '../../settings/context.ts';
import type { FileHash } from '../../skill/digest.ts';
import { guardState } from '../folders.ts';
import { readStored, version } from '../stored.ts';

/** What the user of this machine has said about one skill, beyond what a lock holds. */
export interface SkillRecord {
  /** Scripts approved for good: each path, and the SHA-256 of the content that was approved. */
  scripts?: Record<string, string>;
  /** Doubts that were confirmed, such as files added to the skill. */
  confirmed?: string[];
  /** `false` lifts the sandbox that `--force` brings. */
  sandbox?: boolean;
  /** The files that `grant --current` approved, for a skill that is hand-written or was edited, and their verdict. */
  approved?: { files: FileHash[]; verdict: Verdict };
  /** What such a skill was granted besides the tools that it declares, and which of those were taken back. */
  granted?: Grant;
  revokedTools?: string[];
}

export function readSkillRecord(context: Context, id: string): SkillRecord {
  return readStored<SkillRecord>(guardState(context, 'skills', `${id}.json`)) ?? {};
}

/** Call it inside `changingGrants`. */
export function writeSkillRecord(context: Context, id: string, record: SkillRecord): void {
  writeAtomically(guardState(context, 'skills', `${id}.json`), `${JSON.stringify({ ...record, version }, null, 2)}\n`);
}

/** Changes whenever a grant does, which tells running conversations to look their skills up again. */
export function currentEpoch(context: Context): string {
  const epoch = readText(guardState(context, 'epoch')) ?? '';
  const [, changer] = epoch.split(' ');
  // A command that was killed cannot say that it has changed a grant, so its end counts as a change.
  return changer && isRunning(changer) ? `${epoch} running` : epoch;
}

/** Makes a change to grants, one process at a time. The change must read what it builds on only once it has started. */
export function changingGrants<T>(context: Context, change: () => T | Promise<T>): Promise<T> {
  return exclusively(guardState(context, 'claims'), async () => {
    startEpoch(context, processIdentity());
    try {
      return await change();
    } finally {
      startEpoch(context);
    }
  });
}

function startEpoch(context: Context, changer = ''): void {
  writeAtomically(guardState(context, 'epoch'), `${uniqueId()} ${changer}`.trim(), { durable: false });
}
