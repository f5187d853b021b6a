import type { SkillVersion } from '../../protocol/directory.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { ScanReport } from '../../protocol/report.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Transaction } from '../database/database.ts';
import type { Store } from '../store.ts';
import { changeDirectory, closeDigest } from './change.ts';
import { noBlob, requireVersion, toVersion } from './versions.ts';

interface Removal {
  actor: Actor;
  params: { name: string; version: number };
}

/** An author takes back a version that no admin has decided on. */
export function withdrawVersion(store: Store, { actor, params }: Removal): Promise<SkillVersion> {
  return erasing(store, async (tx) => {
    const { id, name, version, digest, status, submittedBy } = await requireVersion(tx, actor, params);
    const target = `${name}@${version}`;
    if (submittedBy !== actor.id) throw new ApiError(403, 'not_author', `someone else submitted ${target}`);
    if (status !== 'pending')
      throw new ApiError(409, 'wrong_status', `${target} is ${status}, not pending`, {
        hint: 'ask an admin to purge it',
      });
    const withdrawn = { status: 'withdrawn', decidedBy: actor.id, decidedAt: now() } as const;
    await tx.updateTable('skillVersions').set(withdrawn).where('id', '=', id).execute();
    await eraseFiles(tx, { name, digest, id });
    await recordAudit(tx, actor, { action: 'directory.withdraw', target, details: { digest } });
    return toVersion(await requireVersion(tx, actor, params));
  });
}

/** Deletes the files of a version and of all with its digest. What was approved is revoked, so that installs hear of it. */
export function purgeVersion(store: Store, { actor, params }: Removal, reason: string): Promise<SkillVersion> {
  return erasing(store, async (tx) => {
    const { name, version, digest } = await requireVersion(tx, actor, params);
    const closed = await closeDigest(tx, { name, digest, reason, decidedBy: actor.id });
    const alsoClosed = closed.filter((each) => each !== version);
    await eraseFiles(tx, { name, digest });
    await recordAudit(tx, actor, {
      action: 'directory.purge',
      target: `${name}@${version}`,
      details: { digest, reason, ...(alsoClosed.length > 0 && { alsoClosed }) },
    });
    return toVersion(await requireVersion(tx, actor, params));
  });
}

/** A change of the directory that calls `eraseFiles`. */
export async function erasing<T>(store: Store, change: (tx: Transaction) => Promise<T>): Promise<T> {
  const result = await changeDirectory(store, change);
  await store.database.dropRemnants(['blobs', 'skillScans', 'skillVersions']);
  return result;
}

/** Removes all that was read from these versions' files. Their name, digest, size and verdict stay. */
export async function eraseFiles(tx: Transaction, which: { name: string; digest: string; id?: number }): Promise<void> {
  if (which.id === undefined)
    await tx
      .deleteFrom('skillEvaluations')
      .where((is) => is.and({ name: which.name, digest: which.digest }))
      .execute();
  const versions = tx.selectFrom('skillVersions').select(['id', 'blobId', 'digest', 'verdict']);
  for (const { id, blobId, digest, verdict } of await versions.where((is) => is.and(which)).execute()) {
    const report: ScanReport = { digest, verdict, capabilities: [], findings: [], files: [], undeclaredTools: [] };
    await tx.deleteFrom('blobs').where('id', '=', blobId).execute();
    await tx.updateTable('skillVersions').set({ blobId: noBlob, description: '' }).where('id', '=', id).execute();
    const scan = { manifest: new Uint8Array(), report: JSON.stringify(report), licenceFiles: null };
    await tx.updateTable('skillScans').set(scan).where('versionId', '=', id).execute();
  }
}
