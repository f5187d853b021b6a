import * as z from 'zod/mini';
import { exportedSkillSchema } from '../account.ts';
import { typedText } from '../fields.ts';
import { defineRoutes } from '../route.ts';

export const pairingMinutes = 10;

/** All that a runner calls. A secret that is wrong, used, expired or revoked gets 401 `unauthenticated`. */
export const linkRoutes = defineRoutes({
  /** `Authorization: Bearer` and the one-use code. The server keeps only the token's hash. */
  pairRunner: {
    method: 'POST',
    path: '/api/v1/runners/pair',
    access: 'machine',
    credential: 'authorization',
    summary: "Exchange a one-use pairing code for a runner's token",
    /** `name` is used unless the code was made with one. */
    body: z.object({ name: typedText(100) }),
    response: z.object({ id: z.string(), name: z.string(), token: z.string() }),
  },
  /** `Authorization: Bearer` and the runner's token. `messages.ts` says what is spoken. */
  connectRunner: {
    method: 'GET',
    path: '/api/v1/runners/connect',
    access: 'machine',
    credential: 'authorization',
    summary: "Open a runner's socket",
    response: 'socket',
  },
  /** With the runner's token. A run asks this itself, so that it hears also while its runner is stopped. */
  isRunWanted: {
    method: 'GET',
    path: '/api/v1/runners/runs/:runId/wanted',
    access: 'machine',
    credential: 'authorization',
    summary: "Say whether a runner's run is still unfinished and not cancelled",
    response: z.object({ wanted: z.boolean() }),
  },
  /** With the runner's token, and only for an unfinished run of that runner. */
  exportRunSkills: {
    method: 'GET',
    path: '/api/v1/runners/runs/:runId/skills',
    access: 'machine',
    credential: 'authorization',
    summary: 'Stream the account skills of the member for whom a run is started, one a line',
    response: { lines: exportedSkillSchema },
    errors: ['404 not_found'],
  },
});

/**
 * `serve` starts `node dist/built-in-runner.cjs`, writes this as one line of JSON to its stdin, and keeps that pipe
 * open. The runner exits when the pipe closes, which it does however the server ends; runs go on in tmux. Its
 * warnings are lines on stderr. It inherits the server's environment, from which `serve` takes its own secrets first.
 */
export const builtInRunnerSchema = z.object({
  url: z.string(),
  token: z.string(),
  /** For its runs and previews: the same one, for the same runner, at each start. */
  stateFolder: z.string(),
  /** How even an enclosed run could reach the server's data, if it could. */
  exposure: z.optional(z.string()),
});
export type BuiltInRunner = z.output<typeof builtInRunnerSchema>;
