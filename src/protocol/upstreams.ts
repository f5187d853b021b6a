import * as z from 'zod/mini';
import { directoryRoutes, versionStatus } from './directory.ts';
import { personSchema, time } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { upstreamClaim } from './provenance.ts';
import { defineRoutes } from './route.ts';

/** What became of one skill that was to be copied into the directory. */
export const copyOutcomeSchema = z.object({
  name: z.string().check(z.maxLength(600)),
  /** `ready` is `submitted` before it is sent. `kept` is a needed skill that the directory has from elsewhere. */
  status: z.enum(['ready', 'submitted', 'unchanged', 'kept', 'skipped', 'refused', 'failed']),
  reason: z.optional(z.string().check(z.maxLength(2000))),
  version: z.optional(z.int()),
});
export type CopyOutcome = z.output<typeof copyOutcomeSchema>;

/** A skill whose current version was copied from another source. */
export const followedSchema = z.object({
  name: z.string(),
  version: z.int(),
  digest: z.string(),
  upstream: upstreamClaim,
  needs: z.array(z.string()),
  /** The versions after it, newest first. Their files are not submitted again. */
  later: z.array(z.object({ version: z.int(), digest: z.string(), status: versionStatus })),
});
export type Followed = z.output<typeof followedSchema>;

const scheduleSchema = z.object({ runnerId: z.string(), everyHours: z.int().check(z.gte(1), z.lte(24 * 31)) });

const watchSchema = z.object({
  /** Its `owner` saved it, and is the submitter of what it finds. */
  schedule: z.nullable(z.extend(scheduleSchema, { owner: personSchema, nextAt: time })),
  /** `outcomes` has the skills that were not simply up to date. `problem` says why the round ended early. */
  last: z.nullable(
    z.object({ at: time, checked: z.int(), outcomes: z.array(copyOutcomeSchema), problem: z.nullable(z.string()) }),
  ),
});
export type UpstreamWatch = z.output<typeof watchSchema>;

export const upstreamRoutes = defineRoutes({
  /** Only approved versions count, so nobody is sent to an address that no admin has seen. */
  listUpstreams: {
    method: 'GET',
    path: '/api/v1/directory/upstreams',
    access: 'member',
    summary: 'List the skills whose current version was copied from another source, by name',
    query: pagingQuery,
    response: page(followedSchema),
  },
  getUpstreamWatch: {
    method: 'GET',
    path: '/api/v1/directory/upstreams/watch',
    access: 'admin',
    summary: 'Show when a runner looks for changes upstream, and what it last found',
    response: watchSchema,
  },
  /** The first round starts at once. `null` ends the schedule. */
  setUpstreamWatch: {
    method: 'PUT',
    path: '/api/v1/directory/upstreams/watch',
    access: 'admin',
    summary: "Have a runner submit upstream's changes on a schedule",
    body: z.strictObject({ schedule: z.nullable(scheduleSchema) }),
    response: watchSchema,
    errors: ['404 not_found'],
  },
  /** With the token of the schedule's runner, for a skill that is followed or needed. Otherwise as `submitSkill`. */
  submitFromUpstream: {
    ...directoryRoutes.submitSkill,
    path: '/api/v1/runners/upstreams/:name',
    access: 'machine',
    credential: 'authorization',
    summary: 'Submit a change that a runner has found upstream',
    errors: [...directoryRoutes.submitSkill.errors, '403 forbidden'],
  },
});
