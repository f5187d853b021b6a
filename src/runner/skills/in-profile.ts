import { agentById, anySharingAgent } from '../../agents/agents.ts';
import { agentHome } from '../../agents/folders.ts';
import { adapterOf } from '../../agents/registry.ts';
import { remove } from '../../install/commands/remove.ts';
import { applyChanges } from '../../install/transaction/apply.ts';
import { lockedName, notInstalled, type Lock } from '../../project/lock-file.ts';
import { globalScope, profileScope, type Scope } from '../../project/scope.ts';
import type { SkillChange } from '../../protocol/link/skills.ts';
import { installPolicy, readRunnerPolicy, refusedByRunner } from '../policy.ts';
import type { OfferedProfile } from '../profiles.ts';
import type { LocalRunner } from '../runner.ts';
import { forThePage, installCopy, removal, type ApprovedPreview } from './install-copy.ts';

/** An agent that reads the shared folder would get two copies by its own id, and may load neither. */
const targetOf = (runtime: string) => (agentById(runtime)!.shared ? anySharingAgent : runtime);

export async function installInProfile(
  runner: LocalRunner,
  profile: OfferedProfile,
  approved: ApprovedPreview,
): Promise<SkillChange> {
  const scope = writableScope(runner, profile) ?? globalScope(runner.context);
  const place = { scope, policy: await installPolicy(runner), agent: targetOf(profile.runtime) };
  return (await installCopy(profile.context, place, approved)).change;
}

/** An edited or hand-written skill stays: unlike a project's, git does not have it. */
export async function removeFromProfile(
  runner: LocalRunner,
  profile: OfferedProfile,
  word: string,
): Promise<SkillChange> {
  const { context, runtime } = profile;
  const scope = writableScope(runner, profile);
  const changesFor = (lock: Lock) => {
    const name = lockedName(lock, word);
    if (name === undefined) throw notInstalled(scope!, lock, word);
    return [{ name, earlier: lock.skills.get(name) }];
  };
  const removing = scope
    ? applyChanges(context, scope, changesFor, {})
    : remove(context, { skills: [word], agents: [runtime, targetOf(runtime)], global: true, yes: true });
  await removing.catch((error: unknown) => Promise.reject(forThePage(error)));
  return removal(word);
}

function writableScope(runner: LocalRunner, profile: OfferedProfile): Scope | undefined {
  if (!readRunnerPolicy(runner).profileInstalls)
    throw refusedByRunner(
      runner,
      'profile_not_writable',
      "this runner's profiles cannot be changed",
      'profileInstalls',
    );
  return separateScope(runner, profile);
}

/** A profile with a settings folder of its own has its own lock there. The others share the user's. */
export function separateScope(runner: LocalRunner, { context, runtime }: OfferedProfile): Scope | undefined {
  const root = agentHome(context, adapterOf(runtime));
  return root === agentHome(runner.context, adapterOf(runtime)) ? undefined : profileScope(context, root);
}
