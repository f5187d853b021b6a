import { expect, test } from 'vitest';
import { resetPassword } from '../../../src/server/admin/create-admin.ts';
import { cookieClient, password, tokenOf } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function signInCases(team: SharedTeam) {
  const signIn = (email, typed = password, browser = cookieClient(team.url)) =>
    browser.api.signIn({ body: { email, password: typed } });

  test('an invitation lets one person join once, in the role that it names', async () => {
    const { url } = await team.admin.api.createInvitation({ body: { email: ' Ada@Example.invalid ', role: 'admin' } });
    const token = tokenOf(url);
    expect(await team.stranger.readLink({ body: { token } })).toEqual({
      kind: 'invitation',
      email: 'ada@example.invalid',
      role: 'admin',
    });

    const browsers = [cookieClient(team.url), cookieClient(team.url)];
    const body = { token, password, name: 'Ada', email: 'other@example.invalid' };
    const outcomes = await Promise.all(browsers.map(({ api }) => refusal(api.useLink({ body }))));
    expect(outcomes.toSorted()).toEqual(['410 link_expired', 'not refused']);
    const me = await browsers[outcomes.indexOf('not refused')].api.getMe();
    expect(me).toMatchObject({ email: 'ada@example.invalid', name: 'Ada', role: 'admin', tokenId: null });
    await team.admin.api.updateMember({ params: { userId: me.id }, body: { role: 'member' } });
  });

  test('a withdrawn, replaced or expired invitation is void', async () => {
    const invite = (name) => team.admin.api.createInvitation({ body: { email: `${name}@example.invalid` } });
    const [replaced, open, withdrawn, expired] = [
      await invite('bo'),
      await invite('bo'),
      await invite('cy'),
      await invite('di'),
    ];
    await team.admin.api.deleteInvitation({ params: { invitationId: withdrawn.id } });
    await team.withStore(({ db }) =>
      db.updateTable('links').set({ expiresAt: '2020' }).where('id', '=', expired.id).execute(),
    );
    for (const { url } of [replaced, withdrawn, expired])
      expect(await refusal(team.stranger.useLink({ body: { token: tokenOf(url), password } }))).toBe(
        '410 link_expired',
      );
    expect((await team.admin.api.listInvitations()).items.map(({ id }) => id)).toEqual([open.id]);
  });

  test('nobody can sign up, and the first-admin link is void once there is an admin', async () => {
    const body = { email: 'new@example.invalid', password, name: 'New' };
    const signUp = await fetch(`${team.url}/api/v1/auth/sign-up/email`, { method: 'POST', body: JSON.stringify(body) });
    expect(signUp.status).toBe(404);
    expect(await refusal(team.stranger.useLink({ body: { ...body, token: tokenOf(team.setupUrl) } }))).toBe(
      '410 link_expired',
    );
  });

  test('a password starts a session in an HttpOnly cookie, and signing out ends it', async () => {
    const { email } = await team.browserMember('eve');
    expect(await refusal(signIn(email, 'not the password'))).toBe('401 wrong_password');
    expect(await refusal(signIn('nobody@example.invalid'))).toBe('401 wrong_password');

    const browser = cookieClient(team.url);
    const response = await browser.send(`${team.url}/api/v1/auth/sign-in`, {
      method: 'POST',
      body: JSON.stringify({ email, password }),
    });
    expect(response.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    const headers = { cookie: browser.cookie() };
    expect((await team.stranger.getMe({ headers })).email).toBe(email);
    await browser.api.signOut();
    expect(await refusal(team.stranger.getMe({ headers }))).toBe('401 unauthenticated');
  });

  test("the cookie changes nothing from another origin's page", async () => {
    const { cookie, email } = await team.browserMember('fay');
    for (const from of [{ origin: 'http://127.0.0.1:1' }, { origin: 'null' }, {}] as Record<string, string>[]) {
      const call = team.stranger.createToken({ body: { name: 'x' }, headers: { cookie: cookie(), ...from } });
      expect(await refusal(call)).toBe('403 cross_origin');
    }
    const headers = { origin: 'https://other.invalid' };
    expect(await refusal(team.stranger.signIn({ body: { email, password }, headers }))).toBe('403 cross_origin');
  });

  test("a new password ends the member's other sessions", async () => {
    const { api, email } = await team.browserMember('gus');
    const other = cookieClient(team.url);
    await signIn(email, password, other);
    const body = { current: password, password: 'a different phrase' };
    expect(await refusal(api.changePassword({ body: { ...body, current: 'wrong' } }))).toBe('400 wrong_password');
    await api.changePassword({ body });
    expect([await refusal(api.getMe()), await refusal(other.api.getMe())]).toEqual([
      'not refused',
      '401 unauthenticated',
    ]);
    expect(await refusal(signIn(email, body.password))).toBe('not refused');
  });

  test('guessing passwords is cut off after ten', async () => {
    const outcomes = await Promise.all(Array.from({ length: 12 }, () => refusal(signIn('guessed@example.invalid'))));
    expect(outcomes.toSorted()).toEqual([
      ...Array(10).fill('401 wrong_password'),
      ...Array(2).fill('429 rate_limited'),
    ]);
  });

  test.each(['admin@localhost', 'ops@team.k8s'])('%s can join and sign in', async (email) => {
    const { url } = await team.admin.api.createInvitation({ body: { email } });
    const { api } = cookieClient(team.url);
    await api.useLink({ body: { token: tokenOf(url), password } });
    expect([await api.getMe(), await signIn(email)]).toMatchObject([{ email }, { email }]);
  });

  test('a reset ends a lockout, and the guesses are in the audit log without what was typed', async () => {
    const { email, api } = await team.browserMember('locked');
    const { token } = await api.createToken({ body: { name: 'laptop' } });
    await Promise.all(Array.from({ length: 10 }, () => refusal(signIn(email, 'a wrong guess'))));
    expect(await refusal(signIn(email))).toBe('429 rate_limited');
    const { items } = await team.admin.api.listAudit({ query: { action: 'session.fail', target: email } });
    expect(items).toMatchObject(Array(10).fill({ address: '127.0.0.1', details: { reason: 'wrong_password' } }));
    expect(JSON.stringify(items)).not.toContain('a wrong guess');

    const { passwordUrl } = await resetPassword(team.context, { data: team.data, email });
    await cookieClient(team.url).api.useLink({ body: { token: tokenOf(passwordUrl), password, revokeTokens: true } });
    expect(await refusal(signIn(email))).toBe('not refused');
    expect(await refusal(team.stranger.getMe({ headers: { authorization: `Bearer ${token}` } }))).toBe(
      '401 unauthenticated',
    );
  });

  test("a page that shows one member's data cannot act with another's session", async () => {
    const { api, id } = await team.browserMember('second');
    const create = (member) => api.createToken({ body: { name: 'x' }, headers: { 'skillmoat-member': member } });
    expect([await refusal(create(team.admin.id)), await refusal(create(id))]).toEqual([
      '401 unauthenticated',
      'not refused',
    ]);
  });

  test('a disabled member loses their session, tokens and password', async () => {
    const { api, id, email } = await team.browserMember('hal');
    const headers = { authorization: `Bearer ${(await api.createToken({ body: { name: 'laptop' } })).token}` };
    await team.admin.api.updateMember({ params: { userId: id }, body: { disabled: true } });
    expect(await refusal(api.getMe())).toBe('401 unauthenticated');
    expect(await refusal(signIn(email))).toBe('401 wrong_password');

    await team.admin.api.updateMember({ params: { userId: id }, body: { disabled: false } });
    expect(await refusal(signIn(email))).toBe('not refused');
    expect(await refusal(team.stranger.getMe({ headers }))).toBe('401 unauthenticated');
  });
}
