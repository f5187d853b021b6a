import { readText } from '../../files/read.ts';
import { uniqueId, writeAtomically } from '../../files/write-atomically.ts';
import type { Grant } from '../../grant/grant.ts';
import type { Verdict } from '../../grant/level.ts';
import type { FileHash } from '../../skill/digest.ts';
import type { Context } from '../../settings/context.ts';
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

export function writeSkillRecord(context: Context, id: string, record: SkillRecord): void {
  writeAtomically(guardState(context, 'skills', `${id}.json`), `${JSON.stringify({ ...record, version }, null, 2)}\n`);
  startEpoch(context);
}

/** Changes whenever a grant does, which tells running conversations to look their skills up again. */
export function currentEpoch(context: Context): string {
  return readText(guardState(context, 'epoch')) ?? '';
}

export function startEpoch(context: Context): void {
  writeAtomically(guardState(context, 'epoch'), uniqueId(), { durable: false });
}
