import { expect, onTestFinished, test } from 'vitest';
import { createMachine } from '../support/machine.ts';
import { cookieClient, startTeam } from '../support/server.ts';
import { startProvider } from './oidc-provider.ts';

async function teamWith(dialect, settings = (_env) => ({})) {
  const [provider, machine] = [await startProvider(dialect), createMachine()];
  const team = await startTeam(machine, { env: { ...provider.env, ...settings(provider.env) }, args: ['--no-runner'] });
  onTestFinished(async () => {
    provider.stop();
    await team.stop();
    machine.dispose();
  });
  /** Goes to the provider and comes back by `wayBack`. The result is the member's address, or the cause of the failure. */
  const attempt = async (wayBack) => {
    const { api, send } = cookieClient(team.url);
    const { url } = await api.startSingleSignOn({ body: { next: '/audits?verdict=block' } });
    const at = new URL((await send(wayBack(url))).headers.get('location')!);
    expect(at.searchParams.get('next') ?? at.pathname + at.search).toBe('/audits?verdict=block');
    return at.searchParams.get('error') ?? (await api.getMe()).email;
  };
  const signIn = (person, options = {}) =>
    attempt((url) => provider.authorize(url, { sub: `id of ${person.email}`, name: 'Ada', ...person }, options));
  const { email } = await team.admin.api.createInvitation({ body: { email: 'ada@example.invalid' } });
  return { team, attempt, signIn, email };
}

test.each([
  ['okta', true],
  ['entra', true],
  ['entra', '1'],
  ['google', 'true'],
  ['minimal', true],
])('%s lets in an invited person only when it vouches for the address, with %j', async (dialect, yes) => {
  const { team, signIn, email } = await teamWith(dialect);
  for (const no of [false, 'false', undefined])
    expect(await signIn({ email, email_verified: no })).toBe('unverified_email');
  expect(await signIn({ email: team.admin.email, email_verified: false })).toBe('unverified_email');
  expect(await signIn({})).toBe('no_email');
  expect(await signIn({ email: 'other@example.invalid', email_verified: yes })).toBe('not_invited');
  expect(await signIn({ email, email_verified: yes })).toBe(email);
  expect(await signIn({ email, email_verified: yes })).toBe(email);
  expect((await team.admin.api.listMembers()).items[0]).toMatchObject({ email, name: 'Ada' });
});

test('each failure names its own cause, keeps the way back, and is in the audit log', async () => {
  const { team, attempt, signIn, email } = await teamWith('okta');
  const person = { email, email_verified: true };
  const backWith = (query) => (url) => {
    const { redirect_uri: address, state } = Object.fromEntries(new URL(url).searchParams);
    return `${address}?${new URLSearchParams({ state, ...query }).toString()}`;
  };
  expect(await attempt(backWith({ error: 'access_denied' }))).toBe('denied');
  expect(await attempt(backWith({ code: 'any', state: 'long gone' }))).toBe('expired');
  expect(await attempt(backWith({ code: 'never given out' }))).toBe('misconfigured');
  expect(await signIn(person, { forged: true })).toBe('misconfigured');
  expect(await signIn(person, { userInfo: null })).toBe('unavailable');
  // The word of the UserInfo endpoint counts only for the same person, and for the address that it names.
  expect(await signIn(person, { userInfo: { ...person, sub: 'another' } })).toBe('unverified_email');
  const userInfo = { ...person, sub: `id of ${email}`, email: 'own@example.invalid' };
  expect(await signIn(person, { userInfo })).toBe('not_invited');

  const { items } = await team.admin.api.listAudit({ query: { action: 'session.fail' } });
  expect(items).toHaveLength(7);
  expect(items[0]).toMatchObject({ target: userInfo.email, details: { by: 'oidc', reason: 'not_invited' } });
});

test("Entra ID's address for every tenant is refused, with the setting to mend", async () => {
  const { team } = await teamWith('entra', (env) => ({
    SKILLMOAT_OIDC_ISSUER: new URL('/common/v2.0', env.SKILLMOAT_OIDC_ISSUER).href,
  }));
  await expect(team.stranger.startSingleSignOn()).rejects.toMatchObject({
    hint: expect.stringContaining('`SKILLMOAT_OIDC_ISSUER` to the address of one tenant'),
  });
});
