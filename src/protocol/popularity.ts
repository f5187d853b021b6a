import * as z from 'zod/mini';
import { listingSchema } from './directory.ts';
import { personSchema, typedText, time } from './fields.ts';
import { page, paging, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';

/** What one member thinks of a skill. */
const reviewSchema = z.object({ author: personSchema, rating: z.int(), text: z.string(), updatedAt: time });
export type SkillReview = z.output<typeof reviewSchema>;

const skillUsageSchema = z.object({
  installs: z.int(),
  /** How many different members installed it. */
  members: z.int(),
  /** Each of the last 30 days in UTC, oldest first. */
  days: z.array(z.object({ day: z.string(), installs: z.int() })),
  versions: z.array(z.object({ version: z.int(), installs: z.int() })),
  agents: z.array(z.object({ agent: z.string(), installs: z.int() })),
});
export type SkillUsage = z.output<typeof skillUsageSchema>;

export const popularityRoutes = defineRoutes({
  /** `installs` counts those in the period. */
  getLeaderboard: {
    method: 'GET',
    path: '/api/v1/directory/leaderboard',
    access: 'directory',
    summary: 'List skills by installs',
    query: z.object({ ...paging, period: z._default(z.enum(['all', 'month', 'week']), 'all') }),
    response: page(listingSchema),
  },
  /** A client sends none if `DO_NOT_TRACK` is set. Only a name and digest of an approved version count. */
  reportInstalls: {
    method: 'POST',
    path: '/api/v1/directory/installs',
    access: 'member',
    summary: 'Report installs of skills from this directory',
    body: z.strictObject({
      skills: z.array(z.strictObject({ name: typedText(64), digest: typedText(71) })).check(z.maxLength(500)),
      agents: z._default(z.array(typedText(64)).check(z.maxLength(200)), []),
    }),
    response: z.object({ counted: z.int() }),
  },
  getSkillUsage: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/usage',
    access: 'directory',
    summary: "Count a skill's installs by day, version and agent",
    response: skillUsageSchema,
  },
  listReviews: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/reviews',
    access: 'directory',
    summary: 'List what members say of a skill, newest first',
    query: pagingQuery,
    response: page(reviewSchema),
  },
  writeReview: {
    method: 'PUT',
    path: '/api/v1/directory/skills/:name/reviews',
    access: 'member',
    summary: 'Write or replace your review of a skill',
    body: z.strictObject({
      rating: z.int().check(z.gte(1), z.lte(5)),
      text: z._default(z.string().check(z.trim(), z.maxLength(4000)), ''),
    }),
    response: reviewSchema,
  },
  deleteReview: {
    method: 'DELETE',
    path: '/api/v1/directory/skills/:name/reviews/:userId',
    access: 'member',
    summary: "Delete your review; an admin may delete anyone's",
    errors: ['403 forbidden'],
  },
});
