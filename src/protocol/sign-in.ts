import * as z from 'zod/mini';
import { email, typedText } from './fields.ts';
import { memberSchema, projectRole, teamRole } from './members.ts';
import { defineRoutes } from './route.ts';

export const shortestPassword = 10;

const anyPassword = z.string().check(z.maxLength(128));
const newPassword = anyPassword.check(z.minLength(shortestPassword));
const linkToken = z.string().check(z.maxLength(256));

/** Also revokes all the member's API tokens, for a password that someone else may have known. */
const revokeTokens = z.optional(z.boolean());

/** Why single sign-on let nobody in. */
export type SignOnFailure =
  | 'not_invited'
  | 'disabled'
  | 'no_email'
  | 'unverified_email'
  | 'denied'
  | 'expired'
  | 'unavailable'
  | 'misconfigured';

const meSchema = z.extend(memberSchema, {
  projects: z.array(z.object({ id: z.string(), name: z.string(), role: projectRole })),
  /** The API token that this request came with; `null` for a browser's session. */
  tokenId: z.nullable(z.string()),
});

/**
 * A browser signs in with a password or by single sign-on and gets an HttpOnly cookie. Pages need no CSRF token: the
 * server refuses a change that comes with the cookie from another origin. Programs send an API token instead.
 *
 * Nobody can sign up. People join by a one-use link to `pages.join`, whose page calls `readLink` and then `useLink`:
 * the `first-admin` link that `serve` prints while there is no admin, an admin's `invitation`, or a `password` link
 * from `skillmoat admin`.
 */
export const signInRoutes = defineRoutes({
  getSite: {
    method: 'GET',
    path: '/api/v1/site',
    access: 'public',
    summary: 'Say what a page needs to know before anyone signs in',
    response: z.object({
      /** The address that the server's links start with. */
      url: z.string(),
      version: z.string(),
      /** There is no admin yet: the link that `serve` printed makes the first. */
      needsAdmin: z.boolean(),
      publicDirectory: z.boolean(),
      /** The name of the single sign-on provider, if there is one. */
      singleSignOn: z.nullable(z.string()),
    }),
  },
  getMe: {
    method: 'GET',
    path: '/api/v1/me',
    access: 'member',
    summary: 'Say who is calling, and their roles',
    response: meSchema,
  },
  /** An unknown or disabled member also gets `wrong_password`. */
  signIn: {
    method: 'POST',
    path: '/api/v1/auth/sign-in',
    access: 'public',
    summary: 'Start a session with a password',
    body: z.strictObject({ email, password: anyPassword }),
    response: memberSchema,
    errors: ['401 wrong_password', '429 rate_limited'],
  },
  signOut: {
    method: 'POST',
    path: '/api/v1/auth/sign-out',
    access: 'member',
    summary: 'End this session, or revoke the API token that the request came with',
  },
  /** The member's other sessions end. */
  changePassword: {
    method: 'POST',
    path: '/api/v1/auth/password',
    access: 'member',
    summary: 'Change your password',
    body: z.strictObject({ current: anyPassword, password: newPassword, revokeTokens }),
    errors: ['400 wrong_password', '429 rate_limited'],
  },
  /** A used or unknown link also gives `link_expired`. */
  readLink: {
    method: 'POST',
    path: '/api/v1/auth/link',
    access: 'public',
    summary: 'Say what a one-use link is for',
    body: z.strictObject({ token: linkToken }),
    response: z.object({
      kind: z.enum(['first-admin', 'invitation', 'password']),
      /** `null` for the first admin, who chooses it. */
      email: z.nullable(z.string()),
      role: teamRole,
    }),
    errors: ['410 link_expired'],
  },
  /** Only the first admin gives `email`. */
  useLink: {
    method: 'POST',
    path: '/api/v1/auth/join',
    access: 'public',
    summary: 'Use a one-use link: choose a password and start a session',
    body: z.strictObject({
      token: linkToken,
      password: newPassword,
      name: z.optional(typedText(100)),
      email: z.optional(email),
      revokeTokens,
    }),
    response: memberSchema,
    errors: ['410 link_expired'],
  },
  /** The page then goes to `url`. A member, or someone with an open invitation, comes back to `next` signed in. */
  startSingleSignOn: {
    method: 'POST',
    path: '/api/v1/auth/oidc',
    access: 'public',
    summary: 'Begin signing in through the OpenID Connect provider',
    body: z.strictObject({
      next: z._default(z.string().check(z.regex(/^\/(?![/\\])[!-~]{0,1000}$/, 'expected a path on this server')), '/'),
    }),
    response: z.object({ url: z.string() }),
    errors: ['404 not_found', '429 rate_limited', '503 unavailable'],
  },
  finishSingleSignOn: {
    method: 'GET',
    path: '/api/v1/auth/callback/oidc',
    access: 'public',
    summary: "Take the OpenID Connect provider's redirect",
    response: 'redirect',
    errors: ['404 not_found'],
  },
});
