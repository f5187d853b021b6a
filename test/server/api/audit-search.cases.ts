import { expect, test } from 'vitest';
import { recordAudit } from '../../../src/server/audit/record.ts';
import { failureRecorder } from '../../../src/server/sign-in/failed-sign-ins.ts';
import type { SharedTeam } from '../engines.ts';

export function auditSearchCases(team: SharedTeam) {
  const list = async (query) => (await team.admin.api.listAudit({ query })).items;
  const targets = async (query) => (await list(query)).map(({ target }) => target).reverse();
  const record = (name, ...all: string[]) =>
    team.withStore(({ db }) =>
      db.transaction().execute(async (tx) => {
        for (const target of all) await recordAudit(tx, { id: null, name }, { action: 'sample.make-up', target });
      }),
    );

  test('a filter takes a whole value, or any part of one in any case', async () => {
    const all = ['etude', 'etude@1', 'etude@12', 'etudes', 'Étude 100%', 'Étude 1000'];
    await record('Finder@example.invalid', ...all);
    expect(await targets({ actor: 'FINDER', action: 'Make-U' })).toEqual(all);
    expect(await targets({ actor: 'finder@', action: 'SAMPLE' })).toEqual(all);
    expect(await targets({ target: 'etude@1' })).toEqual(['etude@1']);
    expect(await targets({ target: 'etude' })).toEqual(all.slice(0, 3));
    expect(await targets({ target: 'ETUDE' })).toEqual(all.slice(0, 4));
    expect(await targets({ target: 'étude 100%' })).toEqual(['Étude 100%']);
    expect([await targets({ target: 'e_ude' }), await targets({ actor: 'no such actor' })]).toEqual([[], []]);
  });

  test('dates bound it, in any time zone', async () => {
    const row = { actorName: 'dated', action: 'sample.date', subject: 'sample', details: '{}' };
    const times = ['2020-03-01T22:59:59.999Z', '2020-03-01T23:00:00.000Z', '2020-03-02T23:00:00.000Z'];
    const rows = times.map((at) => ({ ...row, at, target: at }));
    await team.withStore(({ db }) => db.insertInto('audit').values(rows).execute());
    expect(await targets({ since: '2020-03-02T00:00:00+01:00', before: '2020-03-03T00:00:00+01:00' })).toEqual([
      times[1],
    ]);
  });

  test('an edit shows each value that it changed, before and after', async () => {
    const { api } = team.admin;
    const { id: userId, email } = await team.member();
    await api.updateMember({ params: { userId }, body: { role: 'member', disabled: true } });
    expect((await list({ target: email }))[0].changes).toEqual({ disabled: { before: false, after: true } });

    const { id: budgetId } = await api.createBudget({ body: { userId, period: 'day', limitUsd: 1, action: 'stop' } });
    await api.updateBudget({ params: { budgetId }, body: { limitUsd: 2 } });
    expect((await list({ action: 'budget' }))[0].changes).toEqual({ limitUsd: { before: 1, after: 2 } });

    await api.setPolicy({ body: { policy: { requirePins: true, notRunnable: ['a'] } } });
    await api.setPolicy({ body: { policy: { notRunnable: ['a'], minimumAgeDays: 3 } } });
    expect((await list({ action: 'policy' }))[0].changes).toEqual({
      requirePins: { before: true, after: null },
      minimumAgeDays: { before: null, after: 3 },
    });
    await api.setPolicy({ body: { policy: {} } });
  });

  test('an export holds every entry that passes the filters, and is itself recorded', async () => {
    await record('exported', ...Array.from({ length: 600 }, (_, at) => `row ${at}`), '=SUM(1,"2")');
    const query = { actor: 'exported', since: '2021-01-01T00:00:00Z' };
    const csv = Buffer.from(await team.admin.api.exportAuditCsv({ query }))
      .toString()
      .split('\r\n');
    expect(csv).toHaveLength(603);
    expect(csv[1]).toContain(`"sample.make-up","'=SUM(1,""2"")"`);
    const lines = Buffer.from(await team.admin.api.exportAuditLines({ query }))
      .toString()
      .trim()
      .split('\n');
    expect(lines).toHaveLength(601);
    expect(lines.slice(0, 50).map((line) => JSON.parse(line))).toEqual(await list(query));
    expect(await list({ action: 'audit.export' })).toMatchObject([{ details: query }, { details: query }]);
  });

  test("a flood of failed sign-ins leaves a bounded record, and hides none of a member's", async () => {
    const { email } = await team.member();
    const flooder = { id: null, name: 'flooder' };
    await team.withStore(({ db }) =>
      db.transaction().execute(async (tx) => {
        const fail = failureRecorder(tx);
        for (let at = 0; at < 300; at++)
          await fail(flooder, { email: `${at}@x.invalid`, by: 'password', reason: 'not_invited' });
        for (let at = 0; at < 50; at++) await fail(flooder, { email, by: 'password', reason: 'wrong_password' });
      }),
    );
    const entries = await list({ actor: 'flooder', limit: 500 });
    expect([entries.length, entries.filter(({ target }) => target === email).length]).toEqual([230, 30]);
    expect(entries.flatMap(({ details }, at) => (details.note ? at : []))).toEqual([0, 30]);
  });
}
