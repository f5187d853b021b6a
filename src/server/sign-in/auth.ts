import { kyselyAdapter } from '@better-auth/kysely-adapter';
import { betterAuth } from 'better-auth/minimal';
import { genericOAuth, type GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import { email as emailSchema } from '../../protocol/fields.ts';
import { pages } from '../../protocol/pages.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import type { Log } from '../log.ts';
import { addMember, changeTeam, findMember } from '../members/members.ts';
import { openLinks } from '../members/one-use-links.ts';
import type { Store } from '../store.ts';
import type { Provider } from './provider.ts';

export type AuthServices = Store & { url: string; log: Log };
export type Auth = Awaited<ReturnType<typeof createAuth>>;

const sessionSeconds = 14 * 24 * 3600;

/**
 * better-auth checks passwords, keeps sessions and speaks OpenID Connect. Its own routes are not mounted: ours call
 * it, behind our access check and rate limits, and only ours make members.
 */
export async function createAuth(services: AuthServices, provider: Provider | undefined) {
  const { db, vault, url, log } = services;
  return betterAuth({
    baseURL: url,
    basePath: '/api/v1/auth',
    secret: (await vault.keyOf('sessions')).toString('base64'),
    // With no type named, it writes times as text and flags as numbers, like the rest of the schema.
    database: kyselyAdapter(db, {}),
    user: { modelName: 'users' },
    session: { modelName: 'sessions', expiresIn: sessionSeconds, disableSessionRefresh: true },
    account: { modelName: 'identities' },
    verification: { modelName: 'verifications' },
    emailAndPassword: { enabled: true, disableSignUp: true },
    plugins: provider ? [genericOAuth({ config: [providerConfig(services, provider)] })] : [],
    databaseHooks: {
      session: { create: { before: async ({ userId }) => (await findMember(db, 'id', userId))?.disabled === false } },
      // The provider's word on who someone is has been used by now, and is not worth keeping.
      account: { create: { before: withoutTokens }, update: { before: withoutTokens } },
    },
    advanced: {
      cookiePrefix: 'skillmoat',
      useSecureCookies: url.startsWith('https:'),
      database: { validateSchema: false },
    },
    onAPIError: { errorURL: url + pages.signIn },
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: { level: 'warn', log: (_level, message) => log.warn(message, { from: 'better-auth' }) },
  });
}

async function withoutTokens<Identity extends object>(identity: Identity) {
  return { data: { ...identity, accessToken: null, refreshToken: null, idToken: null } };
}

function providerConfig(services: AuthServices, { issuer, clientId, clientSecret }: Provider): GenericOAuthConfig {
  return {
    providerId: 'oidc',
    discoveryUrl: `${issuer}/.well-known/openid-configuration`,
    requireIdTokenVerification: true,
    clientId,
    clientSecret,
    scopes: ['openid', 'email', 'profile'],
    disableSignUp: true,
    // This runs once the ID token is verified and before the member is looked up, so an invited one is there by then.
    async mapProfileToUser({ email, emailVerified, name }) {
      const address = emailSchema.safeParse(email).data;
      if (address && emailVerified === true) await joinIfInvited(services, address, name?.slice(0, 100) || undefined);
      return {};
    },
  };
}

function joinIfInvited(services: AuthServices, email: string, name: string | undefined): Promise<void> {
  return changeTeam(services, async (tx) => {
    const invitation = await openLinks(tx)
      .where('kind', '=', 'invitation')
      .where('email', '=', email)
      .executeTakeFirst();
    if (!invitation) return;
    const member = await addMember(tx, { email, name, role: invitation.role });
    await recordAudit(tx, actingAs(member), { action: 'member.join', target: email, details: { role: member.role } });
  });
}
