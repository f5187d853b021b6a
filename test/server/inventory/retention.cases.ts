import { existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { backUp } from '../../../src/server/admin/backup.ts';
import { skillArchive } from '../../support/server.ts';
import { startSite } from '../../support/site.ts';
import { eventually, workshop } from '../control/workshop.ts';
import type { SharedTeam } from '../engines.ts';
import { daysAgo, reportOf } from './reports.ts';

export function retentionCases(team: SharedTeam) {
  /** Entries from long ago, which the database would otherwise not let anyone make. */
  const replaceAudit = (entries) =>
    team.withStore(({ db, database }) =>
      db.transaction().execute(async (tx) => {
        await database.despiteAppendOnly(tx, 'audit', () => tx.deleteFrom('audit').execute());
        const rest = { actorName: 'server', subject: 'backup', action: 'backup.create', details: '{}' };
        await tx
          .insertInto('audit')
          .values(entries.map((entry) => ({ ...rest, ...entry })))
          .execute();
      }),
    );

  test('usage and budgets stay as they were when runs are pruned, and when their project is deleted', async () => {
    const { admin, projectId, params, name, start, offline } = await workshop(team);
    await offline();
    const [old, unfinished, recent] = [await start(), await start(), await start()];
    await team.withStore(async ({ db }) => {
      const runs = db.updateTable('runs');
      await runs.set({ status: 'succeeded', costUsd: 1.5, inputTokens: 7 }).where('id', 'in', [old, recent]).execute();
      await runs
        .set({ createdAt: daysAgo(20) })
        .where('id', 'in', [old, unfinished])
        .execute();
    });
    const { url } = await startSite({ '/': 'ok' });
    const webhook = await admin.createWebhook({ body: { name: 'costs', url, format: 'chat', events: ['budget'] } });
    await admin.createBudget({ body: { userId: team.admin.id, period: 'day', limitUsd: 1.8, action: 'stop' } });
    const alerts = await admin.listWebhookDeliveries({ params: { webhookId: webhook.id } });
    expect(alerts.items[0].text).toMatch(/^80% of the daily budget .* \$1.50 of \$1.80/);
    const before = await admin.getUsage({ query: { projectId } });
    expect(before.total).toMatchObject({ runs: 3, costUsd: 3, inputTokens: 14 });
    expect(await admin.getRetention()).toMatchObject({
      runDays: null,
      rejectedVersionDays: null,
      auditDays: null,
      backupDays: null,
    });
    expect(await admin.previewRetention({ body: { runDays: 10 } })).toMatchObject({ runs: 1 });

    await admin.setRetention({ body: { runDays: 10 } });
    await eventually(async () => (await admin.listRuns({ query: { projectId } })).items.map(({ id }) => id)).toEqual([
      recent,
      unfinished,
    ]);
    expect(await admin.getUsage({ query: { projectId } })).toEqual(before);
    await admin.setRetention({ body: { runDays: null } });

    await admin.cancelRun({ params: { projectId, runId: unfinished } });
    await admin.deleteProject({ params });
    const byProject = [{ ...before.byProject[0], name: `${name} (deleted)` }];
    expect(await admin.getUsage()).toEqual({ ...before, byProject });
    expect((await admin.listBudgets()).items).toMatchObject([{ spentUsd: 1.5 }]);
  });

  test('old rejected versions lose their files, and long silent machines their reports', async () => {
    const { api } = team.admin;
    await api.setInventorySettings({ body: { enabled: true } });
    for (const name of ['aged', 'fresh']) {
      await api.submitSkill({ params: { name }, body: await skillArchive(name) });
      await api.rejectSkill({ params: { name, version: 1 }, body: { reason: 'No' } });
      await api.reportInventory({ body: reportOf(`pc-${name}`, []) });
    }
    await team.withStore(async ({ db }) => {
      await db
        .updateTable('skillVersions')
        .set({ decidedAt: daysAgo(40) })
        .where('name', '=', 'aged')
        .execute();
      await db
        .updateTable('machines')
        .set({ reportedAt: daysAgo(91) })
        .where('name', '=', 'pc-aged')
        .execute();
    });
    await api.setRetention({ body: { rejectedVersionDays: 30 } });
    await eventually(async () => (await api.listMachines({ query: { q: 'pc-' } })).items).toMatchObject([
      { name: 'pc-fresh' },
    ]);
    const withFiles = await team.withStore(({ db }) =>
      db
        .selectFrom('skillVersions')
        .innerJoin('blobs', 'blobs.id', 'blobId')
        .select('name')
        .where('status', '=', 'rejected')
        .execute(),
    );
    expect(withFiles).toEqual([{ name: 'fresh' }]);
  });

  test("a backup deletes this server's expired ones beside it, though their entries were trimmed, and no other file", async () => {
    const folder = team.machine.folder('backups');
    const [old, replaced, stranger] = ['old', 'replaced', 'stranger'].map((name) => join(folder.path, name));
    const at = daysAgo(40);
    for (const file of [old, replaced, stranger]) writeFileSync(file, '');
    for (const file of [old, stranger]) utimesSync(file, new Date(at), new Date(at));
    await replaceAudit([old, replaced].map((target) => ({ at, target })));
    const backup = (name) => backUp(team.context, { data: team.data, file: join(folder.path, name) });
    expect((await backup('first')).deleted).toEqual([]);
    await team.admin.api.setRetention({ body: { backupDays: 30, auditDays: 30 } });
    const trims = async () => (await team.admin.api.listAudit({ query: { action: 'audit.trim' } })).items;
    await eventually(trims).toHaveLength(1);
    expect((await backup('second')).deleted).toEqual([old]);
    expect([old, replaced, stranger].map((file) => existsSync(file))).toEqual([false, true, true]);
    await team.admin.api.setRetention({ body: { auditDays: null } });
  });

  test('the audit log is exported before it is trimmed, and is append-only after', async () => {
    const { api } = team.admin;
    await replaceAudit([
      { at: daysAgo(400), target: 'ancient' },
      { at: daysAgo(1), target: 'recent' },
    ]);
    await api.setRetention({ body: { auditDays: 365 } });
    const targets = async (action) => (await api.listAudit({ query: { action } })).items.map(({ target }) => target);
    await eventually(() => targets('backup.create')).toEqual(['recent']);
    const [file] = await targets('audit.trim');
    expect(JSON.parse(gunzipSync(readFileSync(file)).toString())).toMatchObject({ target: 'ancient' });
    await team.withStore(({ db }) => expect(db.deleteFrom('audit').execute()).rejects.toThrow('append-only'));
  });
}
