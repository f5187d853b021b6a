import * as z from 'zod/mini';

/** The most that a record holds. The full report, patch and log stay in the run's folder. */
export const runCaps = {
  reportBytes: 32 * 1024,
  patchBytes: 128 * 1024,
  changedFiles: 200,
  denials: 1000,
  /** Characters in a reason or one part of a denial. */
  line: 500,
  /** Characters in one entry of the log. */
  logText: 8192,
  argumentCharacters: 100_000,
} as const;

export const runTimeouts = { defaultMinutes: 60, mostMinutes: 360 } as const;

const finalStatuses = ['succeeded', 'failed', 'cancelled', 'timed_out'] as const;
export const runStatuses = ['queued', 'running', ...finalStatuses] as const;
export const runPhases = ['queued', 'preparing', 'working', 'collecting', 'publishing', 'cleaning', 'done'] as const;
export const runOutputs = ['report', 'pr'] as const;
/** From the one that permits least to the one that permits most. */
export const permissionModes = ['plan', 'dontAsk', 'manual', 'acceptEdits', 'auto', 'bypassPermissions'] as const;

/** How a skill came to be in a run. */
export const skillRoles = ['invoked', 'attached', 'mentioned', 'offered', 'provided'] as const;

export type SkillRole = (typeof skillRoles)[number];
export type RunStatus = (typeof runStatuses)[number];
export type FinalStatus = (typeof finalStatuses)[number];
export type RunPhase = (typeof runPhases)[number];
export type RunOutput = (typeof runOutputs)[number];

export type PermissionMode = (typeof permissionModes)[number];

/** An id is part of a folder, a branch and a tmux session's name. */
export const runIdPattern = /^[a-z\d][a-z\d_-]{0,63}$/i;

export function isFinal(status: RunStatus): status is FinalStatus {
  return status !== 'queued' && status !== 'running';
}

const tally = z.int().check(z.nonnegative());
const text = (most: number) => z.string().check(z.maxLength(most));
const line = text(runCaps.line);
const path = text(4096);
const paths = z.array(path).check(z.maxLength(runCaps.changedFiles));
const time = z.iso.datetime();
const bytes = (most: number) =>
  text(most).check(z.refine((value) => new TextEncoder().encode(value).length <= most, `longer than ${most} bytes`));

export const runFields = { line, path, paths, time };

const runUsageSchema = z.object({
  /** All input, cached or not. */
  inputTokens: tally,
  cachedInputTokens: tally,
  outputTokens: tally,
  /** `null` is unpriced: the agent gave no cost and the settings have no price for its model. */
  costUsd: z.nullable(z.number().check(z.nonnegative())),
});

const runDenialSchema = z.object({
  /** The guard, or the agent's own permission rules. */
  by: z.enum(['guard', 'agent']),
  call: line,
  reason: line,
});

/** What a run came to. It names no path of the machine, so it is the part that a team's server keeps. */
export const runResultSchema = z.object({
  status: z.enum(runStatuses),
  phase: z.enum(runPhases),
  /** Why it did not succeed, or `no changes`. */
  reason: z.nullable(line),
  /** The model that answered or, until one has, the one asked for. */
  model: z.nullable(line),
  /** The one that was used, also where none was asked for. */
  profile: z.nullable(line),
  baseCommit: text(64),
  startedAt: z.nullable(time),
  finishedAt: z.nullable(time),
  report: bytes(runCaps.reportBytes),
  reportTruncated: z.boolean(),
  changedFiles: paths,
  changedFileCount: tally,
  patch: bytes(runCaps.patchBytes),
  patchTruncated: z.boolean(),
  /** One for each field of `output-schema` that stands for files. No `files` means that it was not written. */
  expectedFiles: z.array(z.object({ name: line, pattern: z.nullable(path), files: paths })).check(z.maxLength(50)),
  pullRequest: z.nullable(
    z.object({ url: z.url({ protocol: /^https?$/ }), number: tally, state: z.enum(['open', 'merged', 'closed']) }),
  ),
  usage: runUsageSchema,
  denials: z.array(runDenialSchema).check(z.maxLength(runCaps.denials)),
  denialCount: tally,
});

export const runLogEntrySchema = z.object({
  at: time,
  /** The text of a `phase` is its name. A `result` is the last entry. */
  type: z.enum(['phase', 'text', 'tool', 'denial', 'notice', 'result']),
  text: text(runCaps.logText),
  /** Where to read on from. */
  offset: tally,
});

export type RunUsage = z.infer<typeof runUsageSchema>;
export type RunDenial = z.infer<typeof runDenialSchema>;
export type RunResult = z.infer<typeof runResultSchema>;
export type RunLogEntry = z.infer<typeof runLogEntrySchema>;

/** The result of a run that has not begun. */
export const noResult: RunResult = {
  status: 'queued',
  phase: 'queued',
  reason: null,
  model: null,
  profile: null,
  baseCommit: '',
  startedAt: null,
  finishedAt: null,
  report: '',
  reportTruncated: false,
  changedFiles: [],
  changedFileCount: 0,
  patch: '',
  patchTruncated: false,
  expectedFiles: [],
  pullRequest: null,
  usage: { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, costUsd: null },
  denials: [],
  denialCount: 0,
};

/** Whether a mode permits more than another. */
export function isAbove(mode: PermissionMode, ceiling: PermissionMode): boolean {
  return permissionModes.indexOf(mode) > permissionModes.indexOf(ceiling);
}
