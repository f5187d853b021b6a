import { join } from 'node:path';
import { usageError } from '../error.ts';
import { realPath } from '../files/read.ts';
import { stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { runIdPattern } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';

export type RunFiles = ReturnType<typeof runFiles>;

/** The folders that a guarded agent works with. */
export type AgentFiles = Pick<RunFiles, 'guard' | 'mount' | 'agentHome' | 'scratch' | 'cache'>;

export const recordName = 'record.json';

export function runsFolder(context: Context): string {
  return realPath(join(context.folders.state, 'runs'));
}

/** What a run's folder holds. A run exists once its supervisor has written the record. */
export function runFiles(context: Context, id: string) {
  if (!runIdPattern.test(id)) throw usageError(`"${id}" is not a run's id`, 'run `skillmoat runs list`');
  const folder = join(runsFolder(context), id);
  return {
    id,
    folder,
    plan: join(folder, 'plan.json'),
    record: join(folder, recordName),
    progress: join(folder, 'progress.json'),
    log: join(folder, 'log.jsonl'),
    report: join(folder, 'report.md'),
    patch: join(folder, 'changes.patch'),
    /** Exists once someone has cancelled the run. */
    cancelled: join(folder, 'cancelled'),
    /** Exists while a runner owes the team's server this run's result. */
    unreported: join(folder, 'unreported'),
    /** Why the supervisor itself failed. */
    crash: join(folder, 'crash.txt'),
    /** Held by whoever may write the record. */
    lock: join(folder, 'lock'),
    guard: join(folder, 'guard'),
    /** Holds the run's own copies of its skills while it lasts. */
    mount: join(folder, 'mount'),
    /** Stands in for the agent's own folder in an enclosed run, and keeps its transcript after. */
    agentHome: join(folder, 'agent'),
    /** The enclosure's other private copies, while it lasts. */
    scratch: join(folder, 'scratch'),
    /** Stands in for Skillmoat's cache in the enclosure. */
    cache: join(folder, 'scratch/cache'),
    /** What the run wrote that a patch does not hold. */
    kept: join(folder, 'kept'),
  };
}

export function writeStored(path: string, value: { version: 1 }): void {
  writeAtomically(path, stateText(value), { mode: 0o600 });
}
