import { agentById } from '../agents/agents.ts';
import { runtimeIds, type AdapterId } from '../agents/registry.ts';
import { SkillmoatError, unless } from '../error.ts';
import { chooseProfile, profileEnvironment, profilesOf } from '../run/profile.ts';
import { readRunSettings } from '../run/settings.ts';
import type { Context } from '../settings/context.ts';
import { readRunnerPolicy } from './policy.ts';
import type { LocalRunner } from './runner.ts';

export interface OfferedProfile {
  name: string;
  runtime: AdapterId;
  model: string | null;
  /** Whether its program is there. Skills can be installed for one that is not. */
  ready: boolean;
  /** The machine as this profile's agent sees it. */
  context: Context;
}

/** The profiles that the server may use, the default one first. */
export function offeredProfiles(runner: LocalRunner): OfferedProfile[] {
  const { context } = runner;
  const settings = readRunSettings(context);
  const allowed = readRunnerPolicy(runner).profiles;
  const rank = ({ name, ready }: OfferedProfile) => (name === settings.defaultProfile ? 0 : ready ? 1 : 2);
  return [...profilesOf(settings)]
    .filter(([name]) => allowed?.includes(name) ?? true)
    .map(([name, profile]) => ({
      name,
      runtime: profile.runtime,
      model: profile.model ?? null,
      ready: unless(['agent_missing'], () => chooseProfile(context, settings, name)) !== undefined,
      context: { ...context, env: { ...context.env, ...profileEnvironment(context, profile) } },
    }))
    .filter(({ name, ready }) => ready || name in settings.profiles || allowed || hasOwnFolder(name))
    .sort((a, b) => rank(a) - rank(b));
}

/** An agent that is not here is offered only to install for, so one for each folder of skills is enough. */
function hasOwnFolder(runtime: string): boolean {
  const folderOf = (id: string) => agentById(id)!.projectFolder;
  return runtimeIds.find((id) => folderOf(id) === folderOf(runtime)) === runtime;
}

export function offeredProfile(runner: LocalRunner, name: string | undefined): OfferedProfile {
  const profiles = offeredProfiles(runner);
  const profile = profiles.find((each) => each.name === (name ?? each.name));
  if (profile) return profile;
  throw new SkillmoatError('unknown_profile', `this runner has no profile${name ? ` named ${name}` : ''}`, {
    kind: 'usage',
    hint: profiles.length > 0 ? `it has ${profiles.map((each) => each.name).join(', ')}` : undefined,
  });
}
