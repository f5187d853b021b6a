import { AsyncLocalStorage } from 'node:async_hooks';
import { SkillmoatError } from '../../error.ts';
import { notAnswering, type ApiError } from '../../protocol/errors.ts';
import type { Environment } from '../../settings/context.ts';
import { within } from '../clock.ts';
import type { Identity } from './claims.ts';

/** An OpenID Connect provider. */
export interface Provider {
  name: string;
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  /** The claim that lists a person's groups, and any scopes that the provider wants for it. */
  groupsClaim: string | undefined;
  extraScopes: string[];
}

export function singleSignOnOf(env: Environment): Provider | undefined {
  const { SKILLMOAT_OIDC_ISSUER: issuer, SKILLMOAT_OIDC_CLIENT_ID: clientId } = env;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId || !/^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/.test(issuer)) {
    throw new SkillmoatError(
      'invalid_settings',
      'single sign-on needs an https address in SKILLMOAT_OIDC_ISSUER, and SKILLMOAT_OIDC_CLIENT_ID',
    );
  }
  return {
    name: env.SKILLMOAT_OIDC_NAME || 'single sign-on',
    issuer: issuer.replace(/\/$/, ''),
    clientId,
    clientSecret: env.SKILLMOAT_OIDC_CLIENT_SECRET || undefined,
    groupsClaim: env.SKILLMOAT_OIDC_GROUPS_CLAIM || undefined,
    extraScopes: env.SKILLMOAT_OIDC_SCOPES?.match(/[^\s,]+/g) ?? [],
  };
}

/** What has been learnt so far of one person's return from the provider. */
export interface Attempt {
  identity?: Identity;
  /** The UserInfo endpoint was needed, and gave nothing. */
  isUnanswered?: boolean;
}

/** Carries an attempt through better-auth, which calls back into this server without saying for which request. */
export const currentAttempt = new AsyncLocalStorage<Attempt>();

export const longestWaitMs = 10_000;

export function providerIsSilent(): ApiError {
  return notAnswering('the single sign-on provider');
}

/** Waits for work that calls the provider, but not for long. */
export function fromProvider<T>(work: Promise<T>): Promise<T> {
  return within(longestWaitMs, work, () => Promise.reject(providerIsSilent()));
}
