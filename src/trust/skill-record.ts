import { join } from 'node:path';
import { exclusively } from '../files/exclusively.ts';
import { keyOf } from '../files/hash.ts';
import { isRunning, processIdentity } from '../files/process-identity.ts';
import { readText } from '../files/read.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { uniqueId, writeAtomically } from '../files/write-atomically.ts';
import type { Grant } from '../grant/grant.ts';
import type { Verdict } from '../grant/level.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import type { FileHash } from '../skill/digest.ts';

/** What the user of this machine has said about one skill, beyond what a lock holds. */
export interface SkillRecord {
  /** Scripts approved for good: each path, and the SHA-256 of the content that was approved. */
  scripts?: Record<string, string>;
  /** The same for the scripts that `grant --current` showed in its review of a hand-written or edited skill. */
  reviewed?: Record<string, string>;
  /** Keys of the questions that the user said yes to, such as about files added to the skill. */
  confirmed?: string[];
  /** The folders of the skill in which the guard saw its own packages being installed. */
  installsSeen?: string[];
  /** `false` lifts the sandbox that `--force` brings. */
  sandbox?: boolean;
  strictTools?: boolean;
  /** Hosts outside policy's `allowedHosts` that were granted with `--accept`. */
  acceptedHosts?: string[];
  /** The files that `grant --current` approved, for a skill that is hand-written or was edited, and their verdict. */
  approved?: { files: FileHash[]; verdict: Verdict };
  /** What such a skill was granted besides the tools that it declares, and which of those were taken back. */
  granted?: Grant;
  revokedTools?: string[];
  /** Absent from a record of release 0.1.0, whose `grant` wrote to the lock without keeping an approval. */
  approvalsKept?: true;
}

/** Names the record that all copies of one locked skill share. */
export function lockedSkillId({ lockPath }: Scope, name: string): string {
  return keyOf(`${lockPath}\0${name}`);
}

export function readSkillRecord(context: Context, id: string): SkillRecord {
  return readStateFile<SkillRecord>(statePath(context, `skills/${id}.json`)) ?? { approvalsKept: true };
}

/** Call it inside `changingGrants`. */
export function writeSkillRecord(context: Context, id: string, record: SkillRecord): void {
  writeAtomically(statePath(context, `skills/${id}.json`), stateText({ ...record, approvalsKept: true }));
}

/** Changes whenever a grant does, which tells running conversations to look their skills up again. */
export function currentEpoch(context: Context): string {
  const epoch = readText(statePath(context, 'epoch')) ?? '';
  const [, changer] = epoch.split(' ');
  // A command that was killed cannot say that it has changed a grant, so its end counts as a change.
  return changer && isRunning(changer) ? `${epoch} running` : epoch;
}

/** Makes a change to grants, one process at a time. The change must read what it builds on only once it has started. */
export function changingGrants<T>(context: Context, change: () => T | Promise<T>): Promise<T> {
  return exclusively(statePath(context, 'claims'), async () => {
    startEpoch(context, processIdentity());
    try {
      return await change();
    } finally {
      startEpoch(context);
    }
  });
}

function startEpoch(context: Context, changer = ''): void {
  writeAtomically(statePath(context, 'epoch'), `${uniqueId()} ${changer}`.trim(), { durable: false });
}

function statePath(context: Context, name: string): string {
  return join(context.folders.state, 'guard', name);
}
