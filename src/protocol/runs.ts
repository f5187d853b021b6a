import * as z from 'zod/mini';
import { withSlashCommand } from '../skill/mentions.ts';
import { oneLine } from '../text/printable.ts';
import { instant, personSchema, typedText, time, wholeNumber } from './fields.ts';
import { commands } from './link/commands.ts';
import { page, paging } from './paging.ts';
import { defineRoutes } from './route.ts';
import {
  permissionModes,
  runCaps,
  runLogEntrySchema,
  runOutputs,
  runResultSchema,
  runStatuses,
  runTimeouts,
} from './run.ts';
import { notOffered } from './runners.ts';
import { timeZone } from './time-zone.ts';

/** What the Run dialog asks, and what a schedule or trigger keeps. What is left out is the project's default. */
export const runRequestSchema = z.strictObject({
  /** Without one, `arguments` are a task. */
  skill: z.optional(typedText(200)),
  /** The slug of one of the project's personas. */
  persona: z.optional(typedText(200)),
  /** `@name` loads that skill, unless it comes from a trigger's payload. */
  arguments: z._default(z.string().check(z.maxLength(runCaps.argumentCharacters)), ''),
  profile: z.optional(typedText(200)),
  model: commands.startRun.input.shape.model,
  output: z._default(z.enum(runOutputs), 'report'),
  /** `bypassPermissions` is 403 for all but admins. */
  permissionMode: z.optional(z.enum(permissionModes)),
  timeoutMinutes: z._default(
    z.number().check(z.positive(), z.lte(runTimeouts.mostMinutes)),
    runTimeouts.defaultMinutes,
  ),
  maxCostUsd: z.optional(z.number().check(z.positive())),
  /** Approved for this run only. The guard denies any other script that nobody has approved on the runner. */
  approvedScripts: z._default(
    z.array(z.strictObject({ skill: typedText(200), path: typedText(1024) })).check(z.maxLength(200)),
    [],
  ),
});
export type RunRequest = z.output<typeof runRequestSchema>;

/** What a run goes by in lists, filters and usage. */
export function labelOf(
  request: Pick<RunRequest, 'skill' | 'persona' | 'arguments'> & { mentions?: string[] },
): string {
  const { skill, persona } = withSlashCommand(request);
  if (skill !== undefined) return request.skill ?? oneLine(skill, 200);
  return persona === undefined ? '(task)' : `persona ${persona}`;
}

/** Of a call that takes a `RunRequest`, and of one that also starts it. */
export const runRequestErrors = [
  '409 no_runner',
  '409 not_runnable',
  '422 nothing_to_run',
  '422 unknown_persona',
  '409 runner_outdated',
  ...notOffered,
] as const;
export const startErrors = [...runRequestErrors, '409 budget_exceeded', '409 queue_full', '429 rate_limited'] as const;

export const runOrigins = ['manual', 'schedule', 'trigger'] as const;
export type RunOrigin = (typeof runOrigins)[number];

const { status, phase, reason, model, startedAt, finishedAt, pullRequest, usage, changedFileCount } =
  runResultSchema.shape;

const runSummarySchema = z.object({
  id: z.string(),
  project: z.object({ id: z.string(), name: z.string() }),
  /** For a task that does not start with `/name`, `persona SLUG` or `(task)`. */
  skill: z.string(),
  startedBy: personSchema,
  origin: z.enum(runOrigins),
  /** The schedule or trigger. */
  originId: z.nullable(z.string()),
  /** Someone asked to cancel it. It takes effect once the runner hears of it. */
  cancelRequested: z.boolean(),
  createdAt: time,
  status,
  phase,
  reason,
  model,
  startedAt,
  finishedAt,
  pullRequest,
  usage,
  changedFileCount,
  /** A list leaves it out for a run that release 0.1.0 stored. */
  denialCount: z.optional(runResultSchema.shape.denialCount),
});
export type TeamRunSummary = z.output<typeof runSummarySchema>;

const runSchema = z.object({ ...runSummarySchema.shape, ...runResultSchema.shape, request: runRequestSchema });
export type Run = z.output<typeof runSchema>;

const runEventSchema = z.union([
  z.object({ type: z.literal('log'), entries: z.array(runLogEntrySchema) }),
  /** The run as it now is: first, at each change, and every 20 seconds. */
  z.object({ type: z.literal('run'), run: runSummarySchema }),
  /** Only the runner has the log, so while it is `offline` no entries come. */
  z.object({ type: z.literal('runner'), status: z.enum(['online', 'offline']) }),
]);
export type RunEvent = z.output<typeof runEventSchema>;

const side = z.int().check(z.gte(2), z.lte(1000));

/** What a browser sends on `attachRun`, as JSON text. */
export const terminalInputSchema = z.union([
  z.object({ type: z.literal('input'), data: z.string().check(z.maxLength(16_384)) }),
  z.object({ type: z.literal('resize'), columns: side, rows: side }),
]);
export type TerminalInput = z.output<typeof terminalInputSchema>;

const usageTotals = {
  runs: z.int(),
  costUsd: z.number(),
  /** Runs that used tokens at no known price. They add nothing to `costUsd`. */
  unpricedRuns: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
};

const usageSchema = z.object({
  total: z.object(usageTotals),
  /** Every day of the range, oldest first, as YYYY-MM-DD. */
  byDay: z.array(z.object({ day: z.string(), ...usageTotals })),
  /** These two have the dearest first. */
  byProject: z.array(z.object({ projectId: z.string(), name: z.string(), ...usageTotals })),
  bySkill: z.array(z.object({ skill: z.string(), ...usageTotals })),
});
export type Usage = z.output<typeof usageSchema>;

const filter = z.optional(typedText(200));

/**
 * A run is stored as `queued`, then handed to its project's runner under its id, again after any interruption until
 * the runner has taken it. The runner starts an id once, so no run is lost or repeated. A run that the runner refuses
 * ends as `failed`, with the reason. The server keeps the capped result; the log stays on the runner.
 */
export const runRoutes = defineRoutes({
  /** It waits for a runner that is offline. Calls with the same `key` make one run, so a retry is safe. */
  startRun: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/runs',
    access: 'operator',
    summary: 'Run a skill, or a task with or without a persona, in a project',
    body: z.extend(runRequestSchema, { key: z.optional(typedText(128)) }),
    response: runSchema,
    errors: startErrors,
  },
  listRuns: {
    method: 'GET',
    path: '/api/v1/runs',
    access: 'member',
    summary: 'List the runs of your projects, newest first',
    query: z.object({
      ...paging,
      projectId: filter,
      skill: filter,
      status: z.optional(z.enum(runStatuses)),
      userId: filter,
      origin: z.optional(z.enum(runOrigins)),
      originId: filter,
      since: instant,
      before: instant,
    }),
    response: page(runSummarySchema),
  },
  getRun: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/runs/:runId',
    access: 'viewer',
    summary: 'Show a run with its report and patch',
    response: runSchema,
  },
  /**
   * It ends once the run is over and its log has been sent, or is out of reach. If it is cut short, or ends while
   * the run is not over, call it again with the `offset` of the last entry seen.
   */
  followRun: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/runs/:runId/log',
    access: 'viewer',
    summary: "Stream a run's log from its runner, and its changes of state",
    query: z.object({ offset: z._default(wholeNumber(0, Number.MAX_SAFE_INTEGER), 0) }),
    response: { lines: runEventSchema },
  },
  /** It answers at once. A run that is over stays as it is. */
  cancelRun: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/runs/:runId/cancel',
    access: 'operator',
    summary: 'Stop a run',
    response: runSchema,
  },
  /**
   * The server sends the terminal's output as binary messages and takes `TerminalInput`. When the terminal ends it
   * closes the socket, with the reason if something went wrong.
   */
  attachRun: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/runs/:runId/terminal',
    access: 'admin',
    summary: "Attach to a run's terminal",
    query: z.object({ columns: z._default(wholeNumber(2, 1000), 120), rows: z._default(wholeNumber(2, 1000), 32) }),
    response: 'socket',
    errors: ['409 run_over', '503 runner_offline'],
  },
  /** It covers the last `days` days in the time zone, today included. A run counts on the day that it was started. */
  getUsage: {
    method: 'GET',
    path: '/api/v1/usage',
    access: 'member',
    summary: "Sum the cost and tokens of your projects' runs by day, project and skill",
    query: z.object({
      days: z._default(wholeNumber(1, 366), 30),
      timeZone: z._default(timeZone, 'UTC'),
      projectId: filter,
      skill: filter,
      userId: filter,
    }),
    response: usageSchema,
  },
});
