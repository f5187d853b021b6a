import { join } from 'node:path';
import { switchedOffIn } from '../../catalog/switched-off.ts';
import { hasCode, SkillmoatError } from '../../error.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import type { Policy } from '../../policy/policy.ts';
import { assertNoRefusal, sourceRefusals } from '../../policy/refusals.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { CommandInput } from '../../protocol/link/commands.ts';
import { pathMask } from '../../run/masks.ts';
import type { RunRecord } from '../../run/record.ts';
import { serverApi } from '../../run/server-api.ts';
import { startRun } from '../../run/start.ts';
import { skillWordsIn } from '../../skill/mentions.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { readAccountSet, type AccountBundle } from '../../team/account/read-set.ts';
import { allowedPermissionMode, readRunnerPolicy } from '../policy.ts';
import { offeredProfile } from '../profiles.ts';
import { readProject, withProjectFolder, writeProjectSkills } from '../projects/project-state.ts';
import { withScanner } from '../projects/scan-thread.ts';
import type { LocalRunner } from '../runner.ts';
import { skillsToMount } from './skills-to-mount.ts';
import { underTeamRules } from './team-rules.ts';

/**
 * Starts a run with the combined set: the repository's skills, and the member's account skills that the project does
 * not shadow. The project's skills, lock and policy are those on `origin/<base>`, whatever its checkout holds.
 */
export async function startProjectRun(runner: LocalRunner, input: CommandInput<'startRun'>): Promise<RunRecord> {
  const { runId, project: place, withAccountSkills, team, ...options } = input;
  const profile = offeredProfile(runner, input.profile);
  const committed = await readProject(runner, place);
  const account = withAccountSkills ? await fetchAccountSkills(runner, runId) : [];

  const mentioned = input.mentions ?? skillWordsIn(input.arguments ?? '');
  const named = [input.skill ?? [], mentioned].flat();

  const start = async (folder: string) => {
    const context = team ? underTeamRules(runner.context, team) : runner.context;
    const policy = await loadPolicy(context, folder);
    const permissionMode = allowedPermissionMode(runner, policy, input.permissionMode);
    const off = new Set(await switchedOffIn(profile.context, profile.runtime, folder, committed.repository));
    const unwanted = named.find((name) => off.has(name));
    if (unwanted) throw new SkillmoatError('skill_disabled', `${unwanted} is switched off`);
    const project = { ...committed, skills: committed.skills.filter(({ name }) => !off.has(name)) };
    const shadows = new Set(committed.skills.flatMap(({ name, problem }) => (problem ? [] : name)));
    const own = account.filter(({ name }) => !shadows.has(name) && !off.has(name) && isAllowed(policy, name, named));
    const accountFolder = (name: string) => join(folder, 'account', name);
    for (const { name, bundle } of own) writeFiles(accountFolder(name), bundle.files);

    const invoked = project.skills.filter(({ name }) => name === input.skill);
    // Planning then finds the reports cached.
    const mounted = await withScanner(context, async (scan) => {
      for (const { bundle } of [...invoked, ...own]) if (bundle) await scan.bundle(bundle);
      return skillsToMount(project, profile, folder, scan);
    });
    const provided = [...new Set([...mounted, ...invoked.filter(({ repositorySkill }) => repositorySkill)])];
    // The others are there only to be looked through for a task's skills, or one that goes by another name than its folder's.
    const isFound =
      !input.persona && mentioned.length === 0 && [...invoked, ...own].some(({ name }) => name === input.skill);
    await writeProjectSkills(folder, isFound ? [...mounted, ...invoked] : project.skills);

    return startRun(
      { ...context, cwd: folder },
      {
        ...options,
        id: runId,
        base: place.base,
        checkout: { repository: project.repository, commit: project.commit },
        profile: profile.name,
        permissionMode,
        pairingFile: runner.pairingFile,
        passEnv: readRunnerPolicy(runner).passEnv,
        // The server has budgets for cost. Scripts are approved one by one, never all.
        yes: true,
        approvedScripts: input.approvedScripts ?? [],
        skillFolders: [
          ...provided.map(({ path }) => join(folder, path)),
          ...own.map(({ name }) => accountFolder(name)),
        ],
      },
    );
  };
  return withProjectFolder(runner, committed, (folder) =>
    start(folder).catch((error: unknown) => {
      throw error instanceof SkillmoatError ? forViewers(runner, folder, error) : error;
    }),
  );
}

/** A refusal is shown in a browser, to people who are not at this machine. */
function forViewers({ context }: LocalRunner, folder: string, { code, kind, message }: SkillmoatError): SkillmoatError {
  const reworded = pathMask(context, [[folder, '.']])(message)
    .replace(' is not_runnable:', ' cannot be run:')
    .replace(/The user can run `[^`]*`.*/, "The runner's owner can approve it there.")
    .replace(
      /The user can review it with (`[^`]*`).*/,
      "The runner's owner can pull in its clone, and review it there with $1.",
    );
  return new SkillmoatError(code, reworded, { kind });
}

/** Anyone can push anything to their own account, so it must not be a way around `allowedSources`. */
function isAllowed(policy: Policy, name: string, named: string[]): boolean {
  const refusals = sourceRefusals(policy, [`account:${name}`]);
  if (named.includes(name)) assertNoRefusal(refusals);
  return refusals.length === 0;
}

async function fetchAccountSkills({ context, server }: LocalRunner, runId: string): Promise<AccountBundle[]> {
  try {
    return await readAccountSet(await serverApi(context, server).exportRunSkills({ params: { runId } }));
  } catch (cause) {
    const isDown = cause instanceof ApiError && (cause.status >= 500 || cause.status === 429);
    if (!isDown && !hasCode(cause, 'unreachable', 'timed_out', 'cut_short')) throw cause;
    throw new SkillmoatError('unavailable', "the run's account skills could not be fetched", { cause });
  }
}
