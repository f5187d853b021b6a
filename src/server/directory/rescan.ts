import { scannerVersion } from '../../vet/scanner-version.ts';
import { recordAudit, theServer } from '../audit/record.ts';
import { readBlob } from '../database/blobs.ts';
import type { Tables } from '../database/tables.ts';
import type { Services } from '../feature.ts';
import { changeDirectory, chooseCurrentVersion } from './change.ts';
import { noBlob, scanColumns } from './versions.ts';

type Scanned = { id: number } & Pick<Tables['skillVersions'], 'name' | 'version' | 'blobId' | 'size' | 'scanner'>;

/** Replaces a report that another scanner made. A current version that is now blocked leaves search. */
export async function rescan(services: Services, { id, name, version, blobId, size, scanner }: Scanned): Promise<void> {
  if (scanner === scannerVersion || blobId === noBlob) return;
  const { db, workers } = services;
  const report = await workers.memory.holding(async ({ hold }) => {
    await hold(size);
    return workers.run('rescan', await readBlob(db, blobId));
  });
  await changeDirectory(services, async (tx) => {
    const before = await tx
      .selectFrom('skillVersions')
      .select(['verdict', 'blobId'])
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    // It was purged during the scan.
    if (before.blobId === noBlob) return;
    await tx.updateTable('skillVersions').set(scanColumns(report)).where('id', '=', id).execute();
    await tx
      .updateTable('skillScans')
      .set({ report: JSON.stringify(report) })
      .where('versionId', '=', id)
      .execute();
    if (before.verdict === report.verdict) return;
    await chooseCurrentVersion(tx, name);
    const details = { before: before.verdict, verdict: report.verdict };
    const change = { action: 'directory.rescan', target: `${name}@${version}`, details } as const;
    await recordAudit(tx, theServer, change);
  });
}

/** Rescans one version at a time, each scanner's newest first, so that a submission waits for one scan at most. */
export async function rescanAll(services: Services): Promise<void> {
  const { db, log, stopping } = services;
  const versions = db
    .selectFrom('skillVersions')
    .select(['id', 'name', 'version', 'blobId', 'size', 'scanner'])
    .limit(1);
  const scannerAfter = async (last: string) =>
    (await versions.where('scanner', '>', last).orderBy('scanner').executeTakeFirst())?.scanner;

  for (let scanner = await scannerAfter(''); scanner; scanner = await scannerAfter(scanner)) {
    if (scanner === scannerVersion) continue;
    const stale = versions.where('scanner', '=', scanner).orderBy('id', 'desc');
    for (let row = await stale.executeTakeFirst(); row; row = await stale.where('id', '<', row.id).executeTakeFirst()) {
      if (stopping.aborted) return;
      const skill = `${row.name}@${row.version}`;
      await rescan(services, row).catch((error: unknown) => log.error('a rescan failed', { skill, error }));
    }
  }
}
