import { expect, test } from 'vitest';
import { tokenOf } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function memberCases(team: SharedTeam) {
  const update = (userId, body) => team.admin.api.updateMember({ params: { userId }, body });

  test('the last admin can be neither demoted nor disabled', async () => {
    expect(await refusal(update(team.admin.id, { role: 'member' }))).toBe('409 last_admin');
    expect(await refusal(update(team.admin.id, { disabled: true }))).toBe('409 last_admin');
    expect((await team.admin.api.getMe()).role).toBe('admin');
  });

  test("a former admin's invitations are void", async () => {
    const { id, api } = await team.member();
    await update(id, { role: 'admin' });
    const { url } = await api.createInvitation({ body: { email: 'second-self@example.invalid', role: 'admin' } });
    await update(id, { role: 'member' });
    expect(await refusal(team.stranger.readLink({ body: { token: tokenOf(url) } }))).toBe('410 link_expired');
  });

  test('a member cannot be invited again', async () => {
    expect(await refusal(team.admin.api.createInvitation({ body: { email: team.admin.email } }))).toBe(
      '409 already_member',
    );
  });

  test('pages of members follow on with none missed or repeated', async () => {
    for (const name of ['page.a', 'page-b', 'page_c']) await team.member(name);
    const emails: string[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await team.admin.api.listMembers({ query: { limit: 2, cursor } });
      emails.push(...page.items.map(({ email }) => email));
      cursor = page.next;
    }
    expect(emails).toEqual((await team.admin.api.listMembers()).items.map(({ email }) => email).sort());
  });

  test('a role in a project is given, changed and taken away', async () => {
    const { id: userId, api, email } = await team.member();
    const params = { projectId: await team.project('shop'), userId };
    await team.admin.api.setProjectMember({ params, body: { role: 'viewer' } });
    await team.admin.api.setProjectMember({ params, body: { role: 'operator' } });
    expect((await api.getMe()).projects).toEqual([{ id: params.projectId, name: 'shop', role: 'operator' }]);
    expect((await api.listProjectMembers({ params })).items).toMatchObject([{ email, role: 'operator' }]);
    await team.admin.api.removeProjectMember({ params });
    expect(await refusal(api.listProjectMembers({ params }))).toBe('403 forbidden');
    expect(await refusal(team.admin.api.listProjectMembers({ params: { projectId: 'none' } }))).toBe('404 not_found');
  });
}
