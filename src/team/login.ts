import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, SkillmoatError, usageError } from '../error.ts';
import { hearFromTeam } from '../install/team-news.ts';
import { teamPolicyPath } from '../policy/load-policy.ts';
import { unexpected } from '../protocol/client.ts';
import { connect, inPassing } from '../protocol/connect.ts';
import { tokenRoutes } from '../protocol/tokens.ts';
import type { Context } from '../settings/context.ts';
import { forgetInventorySwitch } from '../settings/inventory-state.ts';
import { credentialsPath } from '../settings/team-configured.ts';
import {
  cleanToken,
  isLoopback,
  readCredentials,
  serverUrl,
  writeCredentials,
  type Credentials,
} from '../settings/team-credentials.ts';
import { adoptSigningKey } from '../sources/kinds/team/team-signature.ts';

export interface LoginOptions {
  /** By default `SKILLMOAT_URL`, else the server signed in to before. */
  url?: string;
  /** An API token. Without one, a person approves the login in a browser. */
  token?: string;
  /** Shows the person where to approve it, and the code that they must see there. */
  onCode?: (prompt: { url: string; userCode: string }) => void;
}

export interface Login {
  url: string;
  email: string;
  role: string;
  /** The fingerprint of the key that the server's skills must now be signed with; `null` if it signs none. */
  signingKey: string | null;
}

/**
 * Signs this machine in to one team server, in place of any other, and fetches its policy and revocations.
 *
 * @example await login(context, { url: 'https://skills.example.com', onCode: console.log });
 */
export async function login(context: Context, options: LoginOptions = {}): Promise<Login> {
  const earlier = usableCredentials(context);
  const { SKILLMOAT_URL: named, SKILLMOAT_TOKEN: given, ...env } = context.env;
  const address = options.url || named?.trim() || earlier?.url;
  if (!address) throw usageError('no server is named', 'run `skillmoat login URL`');
  const url = serverUrl(address);
  if (url.startsWith('http:') && !isLoopback(url))
    context.warn(`${url} is not HTTPS, so your token and skills cross the network unencrypted`);

  const byDevice = options.token === undefined;
  const token = cleanToken(options.token ?? (await approvedToken(context, url, options.onCode)));
  context.progress(`Signing in to ${url}`);
  const { email, role, tokenId } = await connect(context, {}, { url, token }).getMe();
  if (typeof email !== 'string') throw unexpected({ url, status: 200 });
  const signingKey = await adoptSigningKey(context, { url, token });
  const isSame = earlier?.url === url && earlier.token === token;
  if (!isSame) writeCredentials(context, { url, token, tokenId: (byDevice && tokenId) || undefined });
  if (earlier && !isSame) await endToken(context, earlier);
  forgetInventorySwitch(context);
  await hearFromTeam({ ...context, env });
  if (given?.trim() && given.trim() !== token)
    context.warn('SKILLMOAT_TOKEN is set, and is used in place of this login');
  return { url, email, role, signingKey };
}

export interface Logout {
  /** `null` if this machine was not signed in. */
  url: string | null;
  /** Whether the server ended the token. One that was given to `login` may be in use elsewhere, and is left valid. */
  revoked: boolean;
}

/** Forgets the token and the team's policy. Installed skills stay, and so do revocations. */
export async function logout(context: Context): Promise<Logout> {
  const stored = usableCredentials(context);
  for (const path of [credentialsPath(context), teamPolicyPath(context)]) rmSync(path, { force: true });
  forgetInventorySwitch(context);
  if (context.env.SKILLMOAT_TOKEN) context.warn('SKILLMOAT_TOKEN is set, and still signs commands in');
  return { url: stored?.url ?? null, revoked: stored !== undefined && (await endToken(context, stored)) };
}

/** Signing in or out is how a damaged file is mended. */
function usableCredentials(context: Context): Credentials | undefined {
  try {
    return readCredentials(context);
  } catch (error) {
    if (!hasCode(error, 'invalid_settings')) throw error;
    context.warn(`${credentialsPath(context)} cannot be read, so a token in it is not revoked`);
    return undefined;
  }
}

async function approvedToken(context: Context, url: string, onCode: LoginOptions['onCode']): Promise<string> {
  const api = connect(context, {}, { url });
  context.progress(`Asking ${url} for a code`);
  const name = `skillmoat on ${hostname()}`.slice(0, 100);
  const started = await api.startDeviceLogin({ body: { name } }).catch((error: unknown) => {
    const { origin } = new URL(url);
    if (!hasCode(error, 'not_found') || url === origin) throw error;
    throw usageError(`${url} is a page, not the server's address`, `run \`skillmoat login ${origin}\``);
  });
  if (!tokenRoutes.startDeviceLogin.response.safeParse(started).success) throw unexpected({ url, status: 200 });
  onCode?.({ url: started.url, userCode: started.userCode });
  context.progress('Waiting for your approval');
  for (let failures = 0; ;) {
    await sleep(Math.max(started.intervalSeconds || 1, 1) * 1000 * (failures + 1));
    const answer = await api.pollDeviceLogin({ body: { deviceCode: started.deviceCode } }).catch((error: unknown) => {
      if (++failures < 4 && hasCode(error, 'unreachable', 'timed_out', 'unavailable', 'rate_limited')) return undefined;
      throw error;
    });
    if (!answer) continue;
    failures = 0;
    if (answer.status === 'approved') return answer.token;
    if (answer.status === 'pending') continue;
    const fate = answer.status === 'denied' ? 'was denied' : 'expired before it was approved';
    throw new SkillmoatError(`login_${answer.status}`, `the login ${fate}`, { hint: 'run the command again' });
  }
}

async function endToken(context: Context, credentials: Credentials): Promise<boolean> {
  const { url, tokenId } = credentials;
  if (!tokenId) return false;
  context.progress(`Signing out of ${url}`);
  try {
    await connect(context, inPassing, credentials).revokeToken({ params: { tokenId } });
  } catch (error) {
    if (!(error instanceof SkillmoatError)) throw error;
    if (error.code === 'unauthenticated') return true;
    context.warn(`this machine's token for ${url} is forgotten but still valid; revoke it there (${error.message})`);
    return false;
  }
  return true;
}
