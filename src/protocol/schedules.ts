import * as z from 'zod/mini';
import { personSchema, typedText, time, valuesRead } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';
import { runRequestErrors, runRequestSchema } from './runs.ts';
import { timeZone } from './time-zone.ts';

export const leastMinutesApart = 5;
export const mostFailuresInARow = 5;

const terms = {
  name: typedText(100),
  /** Minute, hour, day of month, month, day of week. */
  cron: typedText(200),
  timeZone,
  /** What becomes of firings that fell while the server was down or the runner offline: none is run, or one. */
  missed: z.enum(['skip', 'catch-up']),
  run: runRequestSchema,
  enabled: z.boolean(),
};

export const scheduleSchema = z.object({
  id: z.string(),
  projectId: z.string(),
  ...terms,
  /** Whose runs they are: who made it or last changed it, other than by switching it. Their role is checked at each firing. */
  owner: personSchema,
  /** Why its next firing would start no run, and switch it off. */
  problem: z.nullable(z.string()),
  /** Why the server switched it off. */
  disabledReason: z.nullable(z.string()),
  failuresInARow: z.int(),
  nextAt: z.nullable(time),
  /** `reason` says why nothing was started. `listRuns` with `originId` gives all its runs. */
  lastFiring: z.nullable(
    z.object({
      at: time,
      outcome: z.enum(['started', 'skipped', 'failed']),
      runId: z.nullable(z.string()),
      reason: z.nullable(z.string()),
    }),
  ),
  createdAt: time,
});
export type Schedule = z.output<typeof scheduleSchema>;

/**
 * A schedule starts a run at each time that its cron names, unless its last run is still going. Five failures in a
 * row, or its owner losing the role, switch it off; `enabled: true` switches it on again.
 * A pattern that fires less than five minutes apart is not valid.
 */
export const scheduleRoutes = defineRoutes({
  listSchedules: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/schedules',
    access: 'viewer',
    summary: "List a project's schedules by name",
    query: pagingQuery,
    response: page(scheduleSchema),
  },
  createSchedule: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/schedules',
    access: 'operator',
    summary: 'Run a skill on a schedule',
    body: z.strictObject({
      ...terms,
      timeZone: z._default(timeZone, 'UTC'),
      missed: z._default(terms.missed, 'skip'),
      enabled: z._default(z.boolean(), true),
    }),
    response: scheduleSchema,
    errors: [...runRequestErrors, '409 too_many', '422 invalid_cron'],
  },
  updateSchedule: {
    method: 'PATCH',
    path: '/api/v1/projects/:projectId/schedules/:scheduleId',
    access: 'operator',
    summary: 'Change a schedule, or switch it on or off',
    body: z.partial(z.strictObject({ ...terms, was: valuesRead })),
    response: scheduleSchema,
    errors: [...runRequestErrors, '409 stale', '422 invalid_cron'],
  },
  deleteSchedule: {
    method: 'DELETE',
    path: '/api/v1/projects/:projectId/schedules/:scheduleId',
    access: 'operator',
    summary: 'Delete a schedule; its runs are kept',
  },
  previewSchedule: {
    method: 'GET',
    path: '/api/v1/schedules/preview',
    access: 'member',
    summary: 'Check a cron pattern and give its next five times',
    query: z.object({ cron: terms.cron, timeZone: z._default(timeZone, 'UTC') }),
    response: z.object({ times: z.array(time) }),
    errors: ['422 invalid_cron'],
  },
});
