import type { SkillPage } from '../../protocol/directory.ts';
import type { Queries } from '../database/database.ts';
import type { Caller } from '../feature.ts';
import { approvedVersions } from './change.ts';
import { currentFirst, noBlob, toVersion, visibleVersions, type VersionRow } from './versions.ts';

const mostRevokedShown = 3;

/** What a skill's other versions mean for someone who reads this one, or decides on it. */
export async function historyOf(
  db: Queries,
  caller: Caller | undefined,
  row: VersionRow,
  currentVersion: number | null,
): Promise<Pick<SkillPage, 'sameFiles' | 'revokedSince' | 'currentAfter'>> {
  const others = visibleVersions(db, caller)
    .where('v.name', '=', row.name)
    .where('v.version', '!=', row.version)
    .orderBy('v.version', 'desc');
  const revoked = others.where('v.status', '=', 'revoked').where('v.version', '>', currentVersion ?? 0);
  const [sameFiles, revokedSince, currentAfter] = await Promise.all([
    others.where('v.digest', '=', row.digest).execute(),
    revoked.limit(mostRevokedShown).execute(),
    currentAfterDeciding(db, row),
  ]);
  return { sameFiles: sameFiles.map(toVersion), revokedSince: revokedSince.map(toVersion), currentAfter };
}

async function currentAfterDeciding(db: Queries, { name, version, digest, status, verdict }: VersionRow) {
  const approved = approvedVersions(db, name).limit(1);
  const rival = await (status === 'approved' ? approved.where('v.digest', '!=', digest) : approved).executeTakeFirst();
  if (status !== 'pending') return rival?.version ?? null;
  if (!rival) return version;
  if ((verdict === 'block') !== (rival.verdict === 'block')) return verdict === 'block' ? rival.version : version;
  return Math.max(version, rival.version);
}

/** What a version is compared with: the one that was current before it, or else the last that people could install. */
export function predecessorOf(db: Queries, caller: Caller | undefined, { name, version }: VersionRow) {
  return visibleVersions(db, caller)
    .where('v.name', '=', name)
    .where('v.version', '<', version)
    .where('v.status', 'in', caller ? ['approved', 'revoked'] : ['approved'])
    .where('v.blobId', '!=', noBlob)
    .orderBy(currentFirst)
    .limit(1)
    .executeTakeFirst();
}
