import { setImmediate as otherWork } from 'node:timers/promises';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { PrunedAmounts, Retention } from '../../protocol/retention.ts';
import { recordAudit, theServer } from '../audit/record.ts';
import { underLock, type Queries } from '../database/database.ts';
import { changeDirectory } from '../directory/change.ts';
import { eraseFiles } from '../directory/purge.ts';
import { noBlob } from '../directory/versions.ts';
import type { Services } from '../feature.ts';
import { inventoryLock } from '../inventory/settings.ts';
import { deleteRuns, forgetOldSpending } from '../runs/past-spending.ts';
import { unfinished } from '../runs/queries.ts';
import { auditExportFolder, cutoffOf, readRetention } from './settings.ts';
import { hasExpiredEntries, trimAudit } from './trim-audit.ts';

/** For each transaction, so that no request waits long for one. */
const atOnce = { runs: 200, versions: 20 };

function expired(db: Queries, { runDays, rejectedVersionDays, auditDays, silentMachineDays }: Retention) {
  return {
    runs: db.selectFrom('runs').where('createdAt', '<', cutoffOf(runDays)).where('status', 'not in', unfinished),
    rejectedVersions: db
      .selectFrom('skillVersions')
      .where('status', '=', 'rejected')
      .where('blobId', '!=', noBlob)
      .where('decidedAt', '<', cutoffOf(rejectedVersionDays)),
    auditEntries: db
      .selectFrom('audit')
      .where(auditDays === null ? sql<boolean>`false` : (is) => is('at', '<', cutoffOf(auditDays))),
    machines: db.selectFrom('machines').where('reportedAt', '<', cutoffOf(silentMachineDays)),
  };
}

export async function countExpired(db: Queries, retention: Retention): Promise<PrunedAmounts> {
  const countOf = async <DB, From extends keyof DB>(rows: SelectQueryBuilder<DB, From, object>) =>
    ((await rows.select(sql<number>`count(*)`.as('count')).executeTakeFirstOrThrow()) as { count: number }).count;
  const { runs, rejectedVersions, auditEntries, machines } = expired(db, retention);
  return {
    runs: await countOf(runs),
    rejectedVersions: await countOf(rejectedVersions),
    auditEntries: await countOf(auditEntries),
    machines: await countOf(machines),
  };
}

/** Deletes all that has expired, a little at a time. Each step reads the settings again, so an admin can stop it. */
export async function prune(services: Services): Promise<void> {
  const { db, database, stopping } = services;
  const pruned = { runs: 0, rejectedVersions: 0, machines: 0 };
  const steps = { runs: pruneRuns, rejectedVersions: pruneRejectedVersions, machines: pruneMachines };
  const repeat = async (step: (services: Services, retention: Retention) => Promise<number>) => {
    let total = 0;
    for (let count; !stopping.aborted && (count = await step(services, await readRetention(db))) > 0; total += count)
      await otherWork();
    return total;
  };
  for (const name of Object.keys(steps) as (keyof typeof steps)[]) pruned[name] = await repeat(steps[name]);
  if (Object.values(pruned).some(Boolean))
    await recordAudit(db, theServer, { action: 'retention.prune', target: 'expired data', details: pruned });
  if (pruned.rejectedVersions > 0) await database.dropRemnants(['blobs', 'skillScans', 'skillVersions']);
  await forgetOldSpending(db);
  await repeat(pruneAudit);
}

async function pruneRuns({ db }: Services, retention: Retention): Promise<number> {
  const runs = await expired(db, retention).runs.select('number').limit(atOnce.runs).execute();
  const numbers = runs.map(({ number }) => number);
  return numbers.length === 0 ? 0 : db.transaction().execute((tx) => deleteRuns(tx, numbers));
}

async function pruneRejectedVersions(services: Services, retention: Retention): Promise<number> {
  const some = (db: Queries) =>
    expired(db, retention).rejectedVersions.select(['id', 'name', 'digest']).limit(atOnce.versions).execute();
  if ((await some(services.db)).length === 0) return 0;
  return changeDirectory(services, async (tx) => {
    const versions = await some(tx);
    for (const version of versions) await eraseFiles(tx, version);
    return versions.length;
  });
}

async function pruneMachines({ db, database }: Services, retention: Retention): Promise<number> {
  const silent = expired(db, retention).machines.select('id');
  if (!(await silent.limit(1).executeTakeFirst())) return 0;
  return underLock(database, inventoryLock, async (tx) =>
    Number((await tx.deleteFrom('machines').where('id', 'in', silent).executeTakeFirst()).numDeletedRows),
  );
}

async function pruneAudit(services: Services, { auditDays }: Retention): Promise<number> {
  const [before, folder] = [cutoffOf(auditDays), auditExportFolder(services)];
  if (auditDays === null || !(await hasExpiredEntries(services.db, before))) return 0;
  if (folder) return trimAudit(services.database, folder, before);
  services.log.warn('the audit log is not trimmed, because SKILLMOAT_AUDIT_EXPORT_DIR is not set');
  return 0;
}
