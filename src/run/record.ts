import { join } from 'node:path';
import * as z from 'zod/mini';
import { runtimeIds } from '../agents/registry.ts';
import { SkillmoatError } from '../error.ts';
import { readFrom } from '../files/read.ts';
import { readStateFile } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { runOutputs, permissionModes, skillRoles, runIdPattern, runResultSchema, runFields } from '../protocol/run.ts';
import { isRecord, parseJson } from '../text/record.ts';
import { recordName, type RunFiles } from './store.ts';

export const runRecordSchema = z.extend(runResultSchema, {
  version: z.literal(1),
  id: z.string().check(z.regex(runIdPattern)),
  /** One of `skill` and `persona` is set. */
  skill: z.nullable(runFields.line),
  persona: z.nullable(runFields.line),
  /** The skill's arguments or the persona's task. */
  arguments: z.string(),
  skills: z.array(z.object({ name: runFields.line, digest: runFields.line, via: z.enum(skillRoles) })),
  runtime: z.enum(runtimeIds),
  profile: runFields.line,
  output: z.enum(runOutputs),
  permissionMode: z.enum(permissionModes),
  timeoutMinutes: z.number(),
  maxCostUsd: z.nullable(z.number()),
  repository: runFields.path,
  base: runFields.line,
  branch: runFields.line,
  /** Set for as long as the worktree exists. */
  worktree: z.nullable(runFields.path),
  /** The full patch, once there is one. */
  patchFile: z.nullable(runFields.path),
  /** Where the ignored files and submodules that the run wrote are, if it wrote any, and their paths in it. */
  keptFolder: z.optional(runFields.path),
  keptFiles: z.optional(runFields.paths),
  createdAt: runFields.time,
});

export type RunRecord = z.infer<typeof runRecordSchema>;

/** A record without the fields that can be long. */
export type RunSummary = ReturnType<typeof split>['summary'];

const usualSummaryBytes = 4096;

export function readRecord(files: RunFiles): RunRecord {
  const record = readStateFile<RunRecord>(files.record);
  if (record) return record;
  throw new SkillmoatError('run_not_found', `there is no run ${files.id}`, { hint: 'run `skillmoat runs list`' });
}

/** The file is one JSON object whose first line is the summary, so a list of runs need not read their patches. */
export function writeRecord(files: RunFiles, record: RunRecord): void {
  const { summary, details } = split(record);
  const text = `${JSON.stringify(summary).slice(0, -1)}\n,${JSON.stringify(details).slice(1)}\n`;
  writeAtomically(files.record, text, { mode: 0o600 });
}

/** The summary of the run in this folder, if there is one. */
export function readSummary(folder: string): RunSummary | undefined {
  const path = join(folder, recordName);
  const start = readFrom(path, 0, usualSummaryBytes);
  const summary = parseJson(`${start.toString('utf8', 0, start.indexOf(10))}}`);
  if (isRecord(summary) && summary.version === 1) return summary as RunSummary;
  const record = readStateFile<RunRecord>(path);
  return record && summaryOf(record);
}

export function summaryOf(record: RunRecord): RunSummary {
  return split(record).summary;
}

function split({
  arguments: text,
  skills,
  report,
  changedFiles,
  patch,
  expectedFiles,
  denials,
  keptFiles,
  ...summary
}: RunRecord) {
  return {
    summary,
    details: { arguments: text, skills, report, changedFiles, patch, expectedFiles, denials, keptFiles },
  };
}
