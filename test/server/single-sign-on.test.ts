import { afterAll, expect, test } from 'vitest';
import { cookieClient } from '../support/server.ts';
import { onEachEngine, refusal, sharedTeam } from './engines.ts';
import { startProvider } from './oidc-provider.ts';

const provider = await startProvider();
afterAll(provider.stop);

onEachEngine((engine) => {
  const team = sharedTeam(engine, async () => provider.env);
  const invite = (email, role: 'member' | 'admin' = 'member') =>
    team.admin.api.createInvitation({ body: { email, role } });

  /** Goes through the flow as a browser does, and says where it ended and who it is then. */
  async function signIn(
    claims,
    { finisher = undefined as ReturnType<typeof cookieClient> | undefined, forged = false } = {},
  ) {
    const starter = cookieClient(team.url);
    const { url } = await starter.api.startSingleSignOn({ body: { next: '/review' } });
    const { send, api } = finisher ?? starter;
    const response = await send(
      provider.authorize(url, { sub: claims.email, email_verified: true, ...claims }, { forged }),
    );
    return {
      at: response.headers.get('location')!.replace(team.url, ''),
      me: await api.getMe().catch(() => undefined),
    };
  }

  test('an invited person joins through the provider, and can come back', async () => {
    expect((await team.stranger.getSite()).singleSignOn).toBe('Acme');
    await invite('ada@example.invalid', 'admin');
    const first = await signIn({ email: 'Ada@example.invalid', name: 'Ada' });
    expect(first).toMatchObject({ at: '/review', me: { email: 'ada@example.invalid', name: 'Ada', role: 'admin' } });
    expect(await signIn({ email: 'Ada@example.invalid' })).toEqual(first);
    expect((await team.admin.api.listInvitations()).items).toEqual([]);
    const { items } = await team.admin.api.listAudit({ query: { actor: first.me!.id } });
    expect(items.map(({ action }) => action)).toEqual(['session.start', 'session.start', 'member.join']);
  });

  test('a member signs in as themselves, until they are disabled', async () => {
    const { id, email } = await team.member();
    expect((await signIn({ email })).me?.id).toBe(id);
    await team.admin.api.updateMember({ params: { userId: id }, body: { disabled: true } });
    expect(await signIn({ email })).toEqual({ at: '/sign-in?error=disabled&next=%2Freview' });
  });

  test('someone who was not invited is turned away', async () => {
    expect(await signIn({ email: 'passer-by@example.invalid' })).toEqual({
      at: '/sign-in?error=not_invited&next=%2Freview',
    });
  });

  test('an unverified address, a wrong signature or audience, or another browser signs nobody in', async () => {
    const { email } = await invite('bo@example.invalid');
    for (const address of [email, team.admin.email]) {
      expect((await signIn({ email: address, email_verified: false })).me).toBeUndefined();
      expect((await signIn({ email: address }, { forged: true })).me).toBeUndefined();
      expect((await signIn({ email: address, aud: 'another-client' })).me).toBeUndefined();
      expect((await signIn({ email: address }, { finisher: cookieClient(team.url) })).me).toBeUndefined();
    }
    expect((await team.admin.api.listInvitations()).items).toMatchObject([{ email }]);
  });

  test('the way back cannot lead to another site', async () => {
    for (const next of ['//other.invalid', '/\\other.invalid', 'https://other.invalid'])
      expect(await refusal(team.stranger.startSingleSignOn({ body: { next } }))).toBe('400 invalid_request');
  });
});
