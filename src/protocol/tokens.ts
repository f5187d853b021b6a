import * as z from 'zod/mini';
import { personSchema, typedText, time } from './fields.ts';
import { memberSchema } from './members.ts';
import { page, paging } from './paging.ts';
import { defineRoutes } from './route.ts';

const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** Its first characters, to tell it from others. The server keeps only a hash of the rest. */
  prefix: z.string(),
  owner: personSchema,
  createdAt: time,
  lastUsedAt: z.nullable(time),
  expiresAt: z.nullable(time),
});
export type Token = z.output<typeof tokenSchema>;

/**
 * An API token starts with `smt_` and acts as its owner.
 *
 * `skillmoat login` gets one by device login. It calls `startDeviceLogin`, shows `userCode` and `url`, and calls
 * `pollDeviceLogin` every `intervalSeconds`. The person signs in at `pages.device`, which shows `getDeviceLogin` and
 * calls `decideDeviceLogin` when they choose. Case and dashes in a user code do not matter.
 */
export const tokenRoutes = defineRoutes({
  listTokens: {
    method: 'GET',
    path: '/api/v1/tokens',
    access: 'member',
    summary: "List your API tokens, newest first; an admin may ask for everyone's",
    query: z.object({ ...paging, owner: z._default(z.enum(['me', 'everyone']), 'me') }),
    response: page(tokenSchema),
    errors: ['403 forbidden'],
  },
  createToken: {
    method: 'POST',
    path: '/api/v1/tokens',
    access: 'member',
    summary: 'Make an API token, which is shown this once',
    body: z.strictObject({ name: typedText(100), expiresInDays: z.optional(z.int().check(z.gte(1), z.lte(3650))) }),
    response: z.extend(tokenSchema, { token: z.string() }),
    errors: ['403 forbidden', '409 too_many'],
  },
  revokeToken: {
    method: 'DELETE',
    path: '/api/v1/tokens/:tokenId',
    access: 'member',
    summary: "Revoke one of your API tokens; an admin may revoke anyone's",
  },
  startDeviceLogin: {
    method: 'POST',
    path: '/api/v1/device/start',
    access: 'public',
    summary: 'Ask for an API token that a person will approve in a browser',
    /** `name` tells the person which machine asks, and names the token. */
    body: z.strictObject({ name: typedText(100) }),
    response: z.object({
      deviceCode: z.string(),
      userCode: z.string(),
      url: z.string(),
      expiresAt: time,
      intervalSeconds: z.int(),
    }),
    errors: ['429 rate_limited'],
  },
  pollDeviceLogin: {
    method: 'POST',
    path: '/api/v1/device/poll',
    access: 'public',
    summary: 'Collect the token of a device login, once',
    body: z.strictObject({ deviceCode: typedText(256) }),
    response: z.union([
      z.object({ status: z.enum(['pending', 'denied', 'expired']) }),
      z.object({ status: z.literal('approved'), token: z.string(), member: memberSchema }),
    ]),
    errors: ['409 too_many'],
  },
  getDeviceLogin: {
    method: 'GET',
    path: '/api/v1/device/requests/:userCode',
    access: 'member',
    summary: 'Show a device login that waits for a decision',
    response: z.object({ userCode: z.string(), name: z.string(), address: z.string(), createdAt: time }),
    errors: ['429 rate_limited'],
  },
  /** An approval makes no token. One is made when the device collects it, which a stopped command never does. */
  followDeviceLogin: {
    method: 'GET',
    path: '/api/v1/device/requests/:userCode/outcome',
    access: 'member',
    summary: 'Say what became of a device login that you decided',
    response: z.object({ status: z.enum(['approved', 'collected', 'denied', 'expired']) }),
  },
  decideDeviceLogin: {
    method: 'POST',
    path: '/api/v1/device/requests/:userCode',
    access: 'member',
    summary: 'Approve or deny a device login',
    body: z.strictObject({ approve: z.boolean() }),
    errors: ['403 forbidden', '409 too_many', '429 rate_limited'],
  },
});
