import * as z from 'zod/mini';
import { personSchema, typedText, time, valuesRead } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';
import { runRequestErrors, runRequestSchema, startErrors } from './runs.ts';

export const triggerHeaders = {
  /** Seconds since 1970. */
  timestamp: 'x-skillmoat-timestamp',
  /** 1 to 128 letters, digits, dashes, underscores and colons, new for each delivery. */
  delivery: 'x-skillmoat-delivery',
  /** `sha256=` and the hex HMAC-SHA256 of `<timestamp>.<delivery>.<body>` under the trigger's secret. */
  signature: 'x-skillmoat-signature',
} as const;

export const triggerLimits = { bodyBytes: 256 * 1024, windowSeconds: 300 } as const;

/** One value that may pass from a payload into the arguments, where `{{path}}` stands for it. */
export const triggerFieldSchema = z.strictObject({
  /** Keys joined by dots, such as `issue.number`. The value is text, a number or a boolean. */
  path: z.string().check(z.maxLength(200), z.regex(/^[\w-]+(\.[\w-]+)*$/, 'expected keys joined by dots')),
  maxLength: z._default(z.int().check(z.gte(1), z.lte(2000)), 100),
  /** A regular expression that the whole value must match. The default takes one word, which cannot start with a dash. */
  pattern: z._default(typedText(200), String.raw`\w[\w./:#@-]*`),
});
export type TriggerField = z.output<typeof triggerFieldSchema>;

const terms = {
  name: typedText(100),
  /** Its `arguments` are a template. */
  run: runRequestSchema,
  fields: z.array(triggerFieldSchema).check(z.maxLength(20)),
  /** The most signed deliveries that it takes in any hour. */
  perHour: z.int().check(z.gte(1), z.lte(3600)),
  enabled: z.boolean(),
};

const triggerSchema = z.object({
  id: z.string(),
  projectId: z.string(),
  ...terms,
  /** Where deliveries are posted. */
  url: z.string(),
  /** Whose runs they are: who made it or last changed it, other than by switching it. Their role is checked at each delivery. */
  owner: personSchema,
  /** Why every delivery is refused although it may be switched on. */
  problem: z.nullable(z.string()),
  createdAt: time,
});
export type Trigger = z.output<typeof triggerSchema>;

/** A delivery whose signature was right. Either it started a run, or `refusal` is the code that it was answered with. */
const deliverySchema = z.object({
  id: z.string(),
  at: time,
  runId: z.nullable(z.string()),
  refusal: z.nullable(z.string()),
});

const withSecret = z.extend(triggerSchema, { secret: z.string() });

/** A trigger starts a run when it gets a signed POST. `invalid_trigger` names a bad pattern or an unlisted field. */
export const triggerRoutes = defineRoutes({
  listTriggers: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/triggers',
    access: 'viewer',
    summary: "List a project's triggers by name",
    query: pagingQuery,
    response: page(triggerSchema),
  },
  createTrigger: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/triggers',
    access: 'operator',
    summary: 'Make a trigger, whose secret is shown this once',
    body: z.strictObject({
      ...terms,
      fields: z._default(terms.fields, []),
      perHour: z._default(terms.perHour, 30),
      enabled: z._default(z.boolean(), true),
    }),
    response: withSecret,
    errors: [...runRequestErrors, '409 too_many', '422 invalid_trigger'],
  },
  updateTrigger: {
    method: 'PATCH',
    path: '/api/v1/projects/:projectId/triggers/:triggerId',
    access: 'operator',
    summary: 'Change a trigger, or switch it on or off',
    body: z.partial(z.strictObject({ ...terms, was: valuesRead })),
    response: triggerSchema,
    errors: [...runRequestErrors, '409 stale', '422 invalid_trigger'],
  },
  /** The caller becomes its owner. */
  rotateTriggerSecret: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/triggers/:triggerId/secret',
    access: 'operator',
    summary: "Replace a trigger's secret",
    response: withSecret,
    errors: runRequestErrors,
  },
  deleteTrigger: {
    method: 'DELETE',
    path: '/api/v1/projects/:projectId/triggers/:triggerId',
    access: 'operator',
    summary: 'Delete a trigger; its runs are kept',
  },
  listDeliveries: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/triggers/:triggerId/deliveries',
    access: 'viewer',
    summary: "List a trigger's deliveries of the last 30 days, newest first",
    query: pagingQuery,
    response: page(deliverySchema),
  },
  /** A wrong signature, an unknown trigger and a timestamp more than five minutes off are all `unauthenticated`. */
  fireTrigger: {
    method: 'POST',
    path: '/api/v1/triggers/:triggerId',
    access: 'machine',
    credential: triggerHeaders.signature,
    summary: 'Start a run with a signed JSON payload',
    body: { bytes: 'application/json' },
    response: z.object({ runId: z.string() }),
    errors: [...startErrors, '403 forbidden', '409 replayed', '409 trigger_disabled', '422 invalid_payload'],
  },
});
