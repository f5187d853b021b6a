import * as z from 'zod/mini';
import { time } from './fields.ts';
import { defineRoutes } from './route.ts';

const teamPolicySchema = z.object({
  /** What a `skillmoat.json` holds; `{}` until an admin sets it. */
  policy: z.record(z.string(), z.unknown()),
  updatedAt: z.nullable(time),
  /** Set while machines are to report their skills. */
  inventory: z.optional(z.boolean()),
  /** What it shuts out that is seldom meant, such as this server's own directory. For admins, also what goes unenforced where. */
  warnings: z.array(z.string()),
});
export type TeamPolicy = z.output<typeof teamPolicySchema>;

export const settingRoutes = defineRoutes({
  /** Release 0.1.0's command gets only the keys that it knows. */
  getPolicy: {
    method: 'GET',
    path: '/api/v1/policy',
    access: 'member',
    summary: "Give the team's policy",
    response: teamPolicySchema,
  },
  /**
   * `policy` is an object, or the text of a `skillmoat.json` as typed. An edit passes the `updatedAt` that it read, and
   * is `stale` if the policy has changed since. Without it, an admin can replace only their own last save.
   */
  setPolicy: {
    method: 'PUT',
    path: '/api/v1/policy',
    access: 'admin',
    summary: "Replace the team's policy",
    body: z.strictObject({
      policy: z.union([teamPolicySchema.shape.policy, z.string()]),
      updatedAt: z.optional(z.nullable(time)),
    }),
    response: teamPolicySchema,
    errors: ['409 stale', '422 invalid_policy'],
  },
  /** `getSite` reads it. */
  updateSettings: {
    method: 'PATCH',
    path: '/api/v1/settings',
    access: 'admin',
    summary: 'Make the directory public or private',
    body: z.strictObject({ publicDirectory: z.boolean() }),
  },
});
