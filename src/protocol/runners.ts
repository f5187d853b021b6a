import * as z from 'zod/mini';
import { typedText, time } from './fields.ts';
import { helloSchema } from './link/messages.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';

const { profiles, defaultProfile, maxPermissionMode, folders, sourceHosts } = helloSchema.shape;

/** What a project's members see of its runner. It is what the runner last said; before that, the lists are empty. */
export const runnerSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(['online', 'offline']),
  profiles,
  defaultProfile,
  maxPermissionMode: z.nullable(maxPermissionMode),
  sourceHosts,
  /** Why it takes runs only from admins: it shares a server's account, and cannot keep a run from that server's secrets. */
  adminsOnly: z.nullable(z.string()),
});
export type RunnerSummary = z.output<typeof runnerSummarySchema>;

const runnerSchema = z.extend(runnerSummarySchema, {
  /** `serve` starts it. */
  builtIn: z.boolean(),
  version: z.nullable(z.string()),
  /** Where its own policy lets projects be. */
  folders,
  lastSeenAt: z.nullable(time),
  createdAt: time,
});
export type Runner = z.output<typeof runnerSchema>;

/** Of a call that names what the runner has said that it would refuse. */
export const notOffered = ['422 unknown_profile', '422 above_ceiling'] as const;

/**
 * An admin makes a pairing code, and someone gives it to `skillmoat runner` on the machine that has the repositories.
 * The runner then appears in the list. `link/routes.ts` has the runner's side.
 */
export const runnerRoutes = defineRoutes({
  listRunners: {
    method: 'GET',
    path: '/api/v1/runners',
    access: 'admin',
    summary: 'List the runners by name, each online or offline',
    query: pagingQuery,
    response: page(runnerSchema),
  },
  createPairingCode: {
    method: 'POST',
    path: '/api/v1/runners/codes',
    access: 'admin',
    summary: 'Make a code that pairs one runner within ten minutes',
    body: z.strictObject({ name: z.optional(typedText(100)) }),
    /** `url` is the server's, for the command to show. */
    response: z.object({ code: z.string(), url: z.string(), expiresAt: time }),
  },
  /** Its unfinished runs fail, it stops their agents as soon as it hears, and its projects have no runner until they are given one. One that `serve` runs cannot be deleted. */
  deleteRunner: {
    method: 'DELETE',
    path: '/api/v1/runners/:runnerId',
    access: 'admin',
    summary: "Revoke a runner's token and disconnect it",
    errors: ['409 built_in'],
  },
});
