import { join } from 'node:path';
import { readGuardRecord, startGuardedRun } from '../guard/guarded-run.ts';
import { interpretersOf } from '../guard/sandbox/interpreter.ts';
import { environmentForAgent } from './environment.ts';

import type { Denial, PermittedCommand } from './runtimes/runtime.ts';
import type { RunFiles } from './store.ts';
import type { OpenRun } from './supervisor/open-run.ts';

export type Guard = Awaited<ReturnType<typeof guardAgent>>;

/** The arguments and variables that put the guard in force for a run's agent, and the commands of its approved scripts. */
export async function guardAgent({ context, files, plan, record }: OpenRun) {
  const guarded = await startGuardedRun(context, {
    agent: record.runtime,
    folder: files.guard,
    // The worktree is still being made, and our hooks are the same wherever Codex is asked about them.
    cwd: files.folder,
    program: plan.program,
    env: environmentForAgent(context.env),
    skills: plan.skills.map(({ name, folder, grant, scripts }) => ({ name, folder, grant, scripts })),
  });
  // A script can write, which a plan must not.
  const permittedCommands = (record.permissionMode === 'plan' ? [] : plan.skills).flatMap(
    ({ name, folder, grant, scripts }) =>
      scripts.flatMap((script): PermittedCommand[] => {
        if (guarded.sandbox || grant.sandbox)
          return [{ words: [guarded.skillmoat, 'exec', name, script], sandboxed: true }];
        const starts = [[], ...interpretersOf(script).map((interpreter) => [interpreter])];
        return starts.map((start) => ({ words: [...start, join(folder, script)], sandboxed: false }));
      }),
  );
  return { ...guarded, permittedCommands };
}

export function guardHasReported(files: RunFiles): boolean {
  return readGuardRecord(files.guard).reported;
}

export function guardDenials(files: RunFiles): Denial[] {
  return readGuardRecord(files.guard).denials.map(({ call, time, tool, subject, skills, reason = '' }) => ({
    id: call ?? time,
    by: 'guard',
    call: `${tool ?? 'Skill'} ${subject ?? skills.join(', ')}`,
    reason,
  }));
}
