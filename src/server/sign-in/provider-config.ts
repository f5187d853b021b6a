import type { GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import * as z from 'zod/mini';
import { ApiError } from '../../protocol/errors.ts';
import { isRecord } from '../../text/record.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import type { Log } from '../log.ts';
import { addMember, changeTeam } from '../members/members.ts';
import { openLinks } from '../members/one-use-links.ts';
import type { Store } from '../store.ts';
import { readIdentity, type Claims, type Identity } from './claims.ts';
import { currentAttempt, longestWaitMs, providerIsSilent, type Provider } from './provider.ts';

const discoverySchema = z.object({
  issuer: z.string(),
  userinfo_endpoint: z.optional(z.url()),
  token_endpoint_auth_methods_supported: z.optional(z.array(z.string())),
});

/** How better-auth is to speak to the provider. It rejects if the provider does not answer, or is set up wrongly. */
export async function providerConfig(
  services: Store & { log: Log },
  { issuer, clientId, clientSecret, groupsClaim, extraScopes }: Provider,
): Promise<GenericOAuthConfig> {
  const discoveryUrl = `${issuer}/.well-known/openid-configuration`;
  const { userinfo_endpoint: userInfoUrl, token_endpoint_auth_methods_supported: methods } = await discover(
    discoveryUrl,
    services.log,
  );
  return {
    providerId: 'oidc',
    discoveryUrl,
    requireIdTokenVerification: true,
    clientId,
    clientSecret,
    authentication: clientSecret && methods && !methods.includes('client_secret_post') ? 'basic' : 'post',
    scopes: [...new Set(['openid', 'email', 'profile', ...extraScopes])],
    disableSignUp: true,
    // This runs once the ID token is verified and before the member is looked up, so an invited one is there by then.
    async getUserInfo({ idToken, accessToken }) {
      if (!idToken) return null;
      const attempt = currentAttempt.getStore()!;
      const token = JSON.parse(Buffer.from(idToken.split('.')[1]!, 'base64url').toString()) as Claims;
      const askUserInfo = async () => {
        if (!userInfoUrl) return undefined;
        const answer = await fetchObject(userInfoUrl, services.log, { authorization: `Bearer ${accessToken}` });
        attempt.isUnanswered = typeof answer === 'string';
        return typeof answer === 'string' ? undefined : answer;
      };
      const identity = await readIdentity(token, askUserInfo, groupsClaim);
      attempt.identity = identity;
      await joinIfInvited(services, identity);
      const { subject, email, isVerified, name } = identity;
      return { id: subject, sub: subject, email, emailVerified: isVerified, name };
    },
  };
}

async function discover(address: string, log: Log) {
  const answer = await fetchObject(address, log);
  if (answer === 'silent') throw providerIsSilent();
  const found = discoverySchema.safeParse(answer).data;
  // Entra ID's addresses for every tenant name their issuer by a template, which no token would match.
  if (found && !found.issuer.includes('{tenantid}')) return found;
  throw new ApiError(503, 'unavailable', 'single sign-on is not set up correctly on this server', {
    hint: `an admin must set \`SKILLMOAT_OIDC_ISSUER\` to the address of ${found ? 'one tenant' : 'an OpenID Connect issuer'}`,
  });
}

async function fetchObject(address: string, log: Log, headers = {}): Promise<Claims | 'silent' | 'refused'> {
  try {
    const response = await fetch(address, { headers, signal: AbortSignal.timeout(longestWaitMs) });
    const body: unknown = await response.json().catch(() => undefined);
    if (response.ok && isRecord(body)) return body;
    log.warn('the single sign-on provider gave no usable answer', { address, status: response.status });
    return response.status >= 500 ? 'silent' : 'refused';
  } catch (error) {
    log.warn('the single sign-on provider could not be reached', { address, error });
    return 'silent';
  }
}

async function joinIfInvited(store: Store, { email, isVerified, name }: Identity): Promise<void> {
  if (!email || !isVerified) return;
  await changeTeam(store, async (tx) => {
    const invitation = await openLinks(tx)
      .where('kind', '=', 'invitation')
      .where('email', '=', email)
      .executeTakeFirst();
    if (!invitation) return;
    const member = await addMember(tx, { email, name, role: invitation.role });
    await recordAudit(tx, actingAs(member), { action: 'member.join', target: email, details: { role: member.role } });
  });
}
