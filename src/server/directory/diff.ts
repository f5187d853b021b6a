import { diffGrants, liftedRestrictions, scannedGrant } from '../../grant/grant.ts';
import type { VersionDiff } from '../../protocol/directory.ts';
import { readBlob } from '../database/blobs.ts';
import type { Services } from '../feature.ts';
import { scanOf, type VersionRow } from './versions.ts';

export async function diffVersions(
  { db, workers }: Services,
  from: VersionRow | undefined,
  to: VersionRow,
): Promise<VersionDiff> {
  const grant = async (row: VersionRow) => scannedGrant((await scanOf(db, row)).report);
  const after = await grant(to);
  // A first version is compared with one that could do nothing.
  const before = from ? await grant(from) : { ...(after.tools && { tools: [] }) };
  return {
    from: from?.version ?? null,
    fromStatus: from?.status ?? null,
    to: to.version,
    capabilities: diffGrants(before, after),
    lifted: liftedRestrictions(before, after),
    files: await workers.memory.holding(async ({ hold }) => {
      await hold((from?.size ?? 0) + to.size);
      return workers.run('diff', from && (await readBlob(db, from.blobId)), await readBlob(db, to.blobId));
    }),
  };
}
