import { join } from 'node:path';
import { unaskedCalls } from '../agents/formats/unasked-calls.ts';
import type { HeadlessTask, ToldDenial } from '../agents/headless.ts';
import { headlessOf, type AdapterId } from '../agents/registry.ts';
import { readGuardRecord, startGuardedRun, type GuardedRun, type RunSkill } from '../guard/guarded-run.ts';
import { policyVariables } from '../policy/load-policy.ts';
import { interpretersOf } from '../programs/interpreters.ts';
import type { Environment } from '../settings/context.ts';
import { shellWord } from '../text/wording.ts';
import { declaredToolsOf } from './headless-task.ts';
import { isRequested } from './plan/roles.ts';
import type { RunFiles } from './store.ts';
import type { OpenRun } from './supervisor/open-run.ts';

/** The arguments and variables that put the guard in force for a run's agent, and the commands of its approved scripts. */
export async function guardAgent({ context, files, plan, record }: OpenRun, cwd: string, env: Environment) {
  // A script can write, which a plan must not.
  const isPlan = record.permissionMode === 'plan';
  const skills = plan.skills.map(({ name, folder, grant, scripts, via }) => ({
    name,
    folder,
    grant,
    scripts: isPlan ? [] : scripts,
    // Its text comes with the prompt, and an agent may raise no event for that.
    active: isRequested({ via }),
  }));
  const guarded = await startGuardedRun(context, {
    agent: record.runtime,
    folder: files.guard,
    program: plan.program,
    cwd,
    env,
    skills,
    readOnly: headlessOf(record.runtime).readOnlyModes.includes(record.permissionMode),
    otherCommands: commandsBesideScripts(record.runtime, {
      permissionMode: record.permissionMode,
      declaredTools: declaredToolsOf(plan),
      profileArgs: plan.profileArgs,
    }),
    // Or the repository's own settings could point the hook away from a team's policy, or at one of its own.
    fixedEnv: policyVariables(env),
  });
  return { ...guarded, permittedCommands: scriptCommands(guarded, skills) };
}

/** The beginnings of the command lines that run these skills' approved scripts. */
export function scriptCommands(guarded: GuardedRun, skills: RunSkill[]): string[] {
  return skills.flatMap(({ name, folder, grant, scripts = [] }) =>
    scripts.flatMap((script) => {
      if (guarded.sandbox || grant.sandbox) return [guarded.skillmoat, 'exec', name, script].map(shellWord).join(' ');
      const path = shellWord(join(folder, script));
      return [path, ...interpretersOf(script).map((interpreter) => `${interpreter} ${path}`)];
    }),
  );
}

/** What an agent that `permitsByProgram` may run unasked. `undefined` where permitting a script widens nothing. */
export function commandsBesideScripts(
  runtime: AdapterId,
  task: Pick<HeadlessTask, 'permissionMode' | 'declaredTools' | 'profileArgs'>,
): string[] | undefined {
  const ownRules = headlessOf(runtime).permitsByProgram?.ownRules;
  if (!ownRules || task.profileArgs.some((word) => ownRules.test(word))) return undefined;
  const { everything, commands } = unaskedCalls({ ...task, permittedCommands: [] });
  return everything || commands.includes('') ? undefined : commands;
}

export function guardHasReported(files: RunFiles): boolean {
  return readGuardRecord(files.guard).reported;
}

export function guardDenials(files: RunFiles): ToldDenial[] {
  return readGuardRecord(files.guard).denials.map(({ call, time, tool, subject, skills, reason = '' }) => ({
    id: call ?? time,
    by: 'guard',
    call: `${tool ?? 'Skill'} ${subject ?? skills.join(', ')}`,
    reason,
  }));
}
