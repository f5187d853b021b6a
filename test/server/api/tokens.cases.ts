import { expect, test } from 'vitest';
import { createClient } from '../../../src/protocol/client.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function tokenCases(team: SharedTeam) {
  const whoIs = (token) => createClient({ url: team.url, token }).getMe();
  const poll = (deviceCode) => team.stranger.pollDeviceLogin({ body: { deviceCode } });

  test('a token that expires cannot be traded for one that does not', async () => {
    const { token } = await (await team.member()).api.createToken({ body: { name: 'short', expiresInDays: 1 } });
    const api = createClient({ url: team.url, token });
    expect(await refusal(api.createToken({ body: { name: 'long' } }))).toBe('403 forbidden');
    const params = await team.stranger.startDeviceLogin({ body: { name: 'laptop' } });
    expect(await refusal(api.decideDeviceLogin({ params, body: { approve: true } }))).toBe('403 forbidden');
  });

  test('a token is stored as a hash, and works until its owner or an admin revokes it', async () => {
    const [owner, other] = [await team.member(), await team.member()];
    const { id: tokenId, token } = await owner.api.createToken({ body: { name: 'ci' } });
    expect((await whoIs(token)).id).toBe(owner.id);
    const stored = await team.withStore(({ db }) => db.selectFrom('tokens').selectAll().execute());
    expect(JSON.stringify([stored, await owner.api.listTokens()])).not.toContain(token.slice(10));
    expect((await owner.api.listTokens()).items[0]).toMatchObject({ name: 'ci', lastUsedAt: expect.any(String) });

    expect((await other.api.listTokens()).items.map((item) => item.owner.id)).toEqual([other.id]);
    expect(await refusal(other.api.listTokens({ query: { owner: 'everyone' } }))).toBe('403 forbidden');
    expect(await refusal(other.api.revokeToken({ params: { tokenId } }))).toBe('404 not_found');
    await team.admin.api.revokeToken({ params: { tokenId } });
    expect(await refusal(whoIs(token))).toBe('401 unauthenticated');
  });

  test('a token stops at its expiry', async () => {
    const { id, token } = await team.admin.api.createToken({ body: { name: 'brief', expiresInDays: 1 } });
    expect(await refusal(whoIs(token))).toBe('not refused');
    await team.withStore(({ db }) =>
      db.updateTable('tokens').set({ expiresAt: '2020' }).where('id', '=', id).execute(),
    );
    expect(await refusal(whoIs(token))).toBe('401 unauthenticated');
  });

  test('a device login yields one token, for the member who approved it', async () => {
    const { api, id } = await team.member();
    const { deviceCode, userCode, url } = await team.stranger.startDeviceLogin({ body: { name: 'laptop' } });
    expect(url).toBe(`${team.url}/device?code=${userCode}`);
    expect(await poll(deviceCode)).toEqual({ status: 'pending' });

    const params = { userCode: userCode.toLowerCase().replace('-', ' ') };
    expect(await api.getDeviceLogin({ params })).toMatchObject({ userCode, name: 'laptop', address: '127.0.0.1' });
    await api.decideDeviceLogin({ params, body: { approve: true } });
    expect(await refusal(team.admin.api.decideDeviceLogin({ params, body: { approve: true } }))).toBe('404 not_found');
    const answers = await Promise.all([poll(deviceCode), poll(deviceCode)]);
    expect(answers.map(({ status }) => status).sort()).toEqual(['approved', 'expired']);
    expect((await whoIs(answers.find((answer) => 'token' in answer)!.token)).id).toBe(id);
  });

  test('a member has at most 1,000 tokens, however they ask, and an expired or revoked one makes room', async () => {
    const { api, id: userId } = await team.member();
    const first = await team.stranger.startDeviceLogin({ body: { name: 'approved in time' } });
    await api.decideDeviceLogin({ params: first, body: { approve: true } });
    const rows = Array.from({ length: 998 }, (_, at) => {
      const id = `${userId}-${at}`;
      return { id, hash: id, prefix: '', name: 'old', userId, createdAt: '2020', expiresAt: at ? null : '2021' };
    });
    await team.withStore(({ db }) => db.insertInto('tokens').values(rows).execute());
    const create = () => api.createToken({ body: { name: 'ci' } });
    const outcomes = await Promise.all([1, 2, 3, 4].map(() => refusal(create())));
    expect(outcomes.sort()).toEqual(['409 too_many', '409 too_many', 'not refused', 'not refused']);
    await expect(create()).rejects.toMatchObject({ hint: 'revoke some on the Tokens page' });
    expect(await refusal(poll(first.deviceCode))).toBe('409 too_many');

    const second = await team.stranger.startDeviceLogin({ body: { name: 'laptop' } });
    const approve = () => api.decideDeviceLogin({ params: second, body: { approve: true } });
    expect(await refusal(approve())).toBe('409 too_many');
    await api.revokeToken({ params: { tokenId: rows[1].id } });
    await approve();
    expect((await poll(second.deviceCode)).status).toBe('approved');
  });

  test('a denied device login yields none', async () => {
    const { deviceCode, userCode } = await team.stranger.startDeviceLogin({ body: { name: 'unknown' } });
    await team.admin.api.decideDeviceLogin({ params: { userCode }, body: { approve: false } });
    expect(await poll(deviceCode)).toEqual({ status: 'denied' });
  });
}
