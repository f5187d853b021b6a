import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError, usageError } from '../error.ts';
import { readFolder, realPath } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { readStateFile, stateText } from '../install/state-file.ts';
import { runIdPattern, type RunRecord } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';

export type RunFiles = ReturnType<typeof runFiles>;

export function runsFolder(context: Context): string {
  return realPath(join(context.folders.state, 'runs'));
}

/** Holds a folder for each team policy that a server's run was started under. */
export function runPoliciesFolder(context: Context): string {
  return join(context.folders.state, 'run-policies');
}

/** What a run's folder holds. A run exists once its supervisor has written the record. */
export function runFiles(context: Context, id: string) {
  if (!runIdPattern.test(id)) throw usageError(`"${id}" is not a run's id`, 'run `skillmoat runs list`');
  const folder = join(runsFolder(context), id);
  return {
    id,
    folder,
    plan: join(folder, 'plan.json'),
    record: join(folder, 'record.json'),
    progress: join(folder, 'progress.json'),
    log: join(folder, 'log.jsonl'),
    report: join(folder, 'report.md'),
    patch: join(folder, 'changes.patch'),
    /** Exists once someone has cancelled the run. */
    cancelled: join(folder, 'cancelled'),
    /** Why the supervisor itself failed. */
    crash: join(folder, 'crash.txt'),
    /** Held by whoever may write the record. */
    lock: join(folder, 'lock'),
    guard: join(folder, 'guard'),
    /** Holds the run's own copies of its skills while it lasts. */
    mount: join(folder, 'mount'),
  };
}

export function runIds(context: Context): string[] {
  const folder = runsFolder(context);
  return readFolder(folder)
    .map(({ name }) => name)
    .filter((name) => runIdPattern.test(name) && existsSync(join(folder, name, 'record.json')));
}

export function readRecord(files: RunFiles): RunRecord {
  const record = readStateFile<RunRecord>(files.record);
  if (record) return record;
  throw new SkillmoatError('run_not_found', `there is no run ${files.id}`, { hint: 'run `skillmoat runs list`' });
}

export function writeStored(path: string, value: { version: 1 }): void {
  writeAtomically(path, stateText(value), { mode: 0o600 });
}
