import { expect, test } from 'vitest';
import { skillArchive } from '../../support/server.ts';
import type { SharedTeam } from '../engines.ts';

export function auditCases(team: SharedTeam) {
  test('it lists who changed what, newest first, and nothing that was refused', async () => {
    const { api, id, email } = await team.member();
    const params = { name: 'audited' };
    await api.pushAccountSkill({ params, body: await skillArchive('audited') });
    await api.pushAccountSkill({ params, body: 'not a skill' }).catch(() => {});
    await api.submitSkill({ params, body: await skillArchive('audited') });
    await api.deleteAccountSkill({ params });
    await api.signOut();

    const list = async (query) => (await team.admin.api.listAudit({ query })).items;
    const entries = await list({ actor: id });
    const alias = entries[1].target;
    expect(alias).toMatch(/^private-[0-9a-f]{8}$/);
    expect(entries.map(({ action, target }) => `${action} ${target}`)).toEqual([
      'token.revoke test',
      `account.delete ${alias}`,
      'directory.submit audited@1',
      `account.push ${alias}@1`,
    ]);
    expect(entries[0]).toMatchObject({ actor: { id, name: email }, address: '127.0.0.1' });
    expect(await list({ actor: email, action: 'account' })).toHaveLength(2);
    expect(await list({ target: `${alias}@1`, action: 'account.push' })).toHaveLength(1);
  });

  test('the database itself refuses to change or delete an entry', () =>
    team.withStore(async ({ db }) => {
      await expect(db.updateTable('audit').set({ target: 'other' }).execute()).rejects.toThrow('append-only');
      await expect(db.deleteFrom('audit').execute()).rejects.toThrow('append-only');
    }));

  test('a change whose entry cannot be written is not made', async () => {
    const { api } = await team.member();
    const rename = (from, to) => team.withStore(({ db }) => db.schema.alterTable(from).renameTo(to).execute());
    await rename('audit', 'away');
    const failure = await api.createToken({ body: { name: 'unrecorded' } }).catch((error) => error);
    await rename('away', 'audit');
    expect(failure).toMatchObject({ status: 500, code: 'internal', message: 'the server failed' });
    expect((await api.listTokens()).items.map(({ name }) => name)).toEqual(['test']);
  });
}
