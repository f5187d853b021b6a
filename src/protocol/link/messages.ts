/**
 * What a runner and its server say on their socket: one JSON value a message. The runner begins with `hello`. Both
 * ping, and drop a connection that stays silent. Commands run side by side, but those of one run, or of one stream,
 * in the order sent. Streams, and replies not yet sent, end with their connection.
 *
 * A run is started once, and its result is kept, whichever side restarts and whenever:
 *
 * 1. The server stores the run, with an id of its choosing, before it sends `startRun`.
 * 2. The runner notes the id on disk before it starts anything. `startRun` with an id that has started starts nothing
 *    and answers with the run as it stands. An error means that it has not started and will not.
 * 3. Any result, in a reply or a `run` event, tells the server that the run was delivered. After each `hello`, it sends
 *    `startRun` again for each unfinished run of that runner that was not. One that was, and is not in `hello.runs`, is
 *    failed, never sent again: the runner has lost its disk.
 * 4. After each `hello`, the runner sends a `run` event for each of `hello.runs`, and another at each change.
 *    The server never lets an unfinished result replace a final one, and counts a run's end once.
 * 5. An event with a final result has a `receipt`. The server sends `ack` once it has committed that result, or if it
 *    has no such run. Until then the run stays in `hello.runs`, and the event is sent again. It is listed anew, with
 *    a new receipt, when its pull request is merged or closed.
 * 6. The server stores a wish to cancel, and sends `cancelRun` in place of `startRun` after each `hello` until the run ends.
 */
import * as z from 'zod/mini';
import { runtimeIds } from '../../agents/registry.ts';
import { permissionModes, runLogEntrySchema, runResultSchema } from '../run.ts';
import { runId, streamId } from './commands.ts';

export const linkVersion = 1;

/** On `revoked` a runner cancels its runs and stops, and on `wrongVersion` it stops. On any other code it dials again; after `replaced`, slowly. */
export const closeCodes = { revoked: 4001, replaced: 4002, wrongVersion: 4003 } as const;

const short = z.string().check(z.maxLength(500));

const runnerProfileSchema = z.object({ name: short, runtime: z.enum(runtimeIds), model: z.nullable(short) });

export const helloSchema = z.object({
  type: z.literal('hello'),
  linkVersion: z.int(),
  /** Skillmoat's. */
  version: short,
  /** Those whose program is there. */
  profiles: z.array(runnerProfileSchema).check(z.maxLength(200)),
  defaultProfile: z.nullable(short),
  /** The runner's own policy, to show. The runner enforces it. */
  maxPermissionMode: z.enum(permissionModes),
  folders: z.array(z.string().check(z.maxLength(4096))).check(z.maxLength(200)),
  sourceHosts: z.array(short).check(z.maxLength(200)),
  /** Why its runs could read the secrets of a server on its machine, if they could. */
  exposure: z.optional(short),
  /** Its user has started a server on its machine. */
  besideServer: z.optional(z.boolean()),
  /** How many runs it works on at once. */
  places: z.optional(z.int().check(z.positive())),
  /** It refuses a run whose policy it cannot enforce. A runner of release 0.1.0 passes over what it does not know. */
  checksPolicy: z.optional(z.boolean()),
  /** It runs personas, and tasks with no skill. One of release 0.1.0 does not. */
  takesTasks: z.optional(z.boolean()),
  /** Each run that it has started and whose last result has had no `ack`. */
  runs: z.array(runId),
});
export type Hello = z.output<typeof helloSchema>;

const commandErrorSchema = z.object({
  code: short,
  /** `usage` is the caller's mistake; `refused` comes from a verdict, grant or policy. */
  kind: z.enum(['failed', 'usage', 'refused']),
  message: z.string(),
  hint: z.optional(z.string()),
  details: z.optional(z.record(z.string(), z.unknown())),
});
export type CommandError = z.output<typeof commandErrorSchema>;

export const runnerMessageSchema = z.discriminatedUnion('type', [
  helloSchema,
  /** Check `result` against the command's own schema. */
  z.object({ type: z.literal('result'), id: short, result: z.unknown() }),
  z.object({ type: z.literal('error'), id: short, error: commandErrorSchema }),
  z.object({ type: z.literal('run'), runId, result: runResultSchema, receipt: z.optional(short) }),
  /** A stream's first events may come before the result of the command that opened it. */
  z.object({ type: z.literal('log'), streamId, entries: z.array(runLogEntrySchema) }),
  /** `bytes` is base64. */
  z.object({ type: z.literal('terminal'), streamId, bytes: z.string() }),
  /** The run is over, and the stream with it. */
  z.object({ type: z.literal('end'), streamId }),
]);
export type RunnerMessage = z.output<typeof runnerMessageSchema>;

export const serverMessageSchema = z.discriminatedUnion('type', [
  /** `name` is a key of `commands`. The reply has the same `id`. */
  z.object({ type: z.literal('command'), id: short, name: short, input: z.unknown() }),
  z.object({ type: z.literal('ack'), runId, receipt: short }),
]);
export type ServerMessage = z.output<typeof serverMessageSchema>;
