import { kyselyAdapter } from '@better-auth/kysely-adapter';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { betterAuth } from 'better-auth/minimal';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import * as z from 'zod/mini';
import { pages } from '../../protocol/pages.ts';
import type { Log } from '../log.ts';
import { findMember } from '../members/members.ts';
import type { Store } from '../store.ts';
import { providerConfig } from './provider-config.ts';
import type { Provider } from './provider.ts';

export type AuthServices = Store & { url: string; log: Log };
export type Auth = Awaited<ReturnType<typeof createAuth>>;

const sessionSeconds = 14 * 24 * 3600;

/**
 * better-auth keeps sessions and speaks OpenID Connect. Its own routes are not mounted: ours call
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
    plugins: [ownSignIn, genericOAuth({ config: provider ? [await providerConfig(services, provider)] : [] })],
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

/** better-auth's own sign-in refuses addresses that a team may well use, such as `admin@localhost`. */
const ownSignIn = {
  id: 'own-sign-in',
  endpoints: {
    /** For a member who has proved who they are. It answers 401 if they are disabled. */
    startSession: createAuthEndpoint(
      '/start-session',
      { method: 'POST', body: z.object({ userId: z.string() }), metadata: { SERVER_ONLY: true } },
      async (call) => {
        const user = await call.context.internalAdapter.findUserById(call.body.userId);
        const session = user && (await call.context.internalAdapter.createSession(user.id));
        if (!session) throw call.error('UNAUTHORIZED');
        await setSessionCookie(call, { session, user });
        return call.json({});
      },
    ),
  },
} as const;
