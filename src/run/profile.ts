import { adapterOf, runtimeIds, type AdapterId } from '../agents/registry.ts';
import { SkillmoatError, usageError } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import { policyVariables } from '../policy/load-policy.ts';
import type { Context } from '../settings/context.ts';
import { userSettingsPath } from '../settings/settings-file.ts';
import { closest } from '../text/closest.ts';
import { listAll } from '../text/wording.ts';
import { fromHome, type RunSettings } from './settings.ts';

type ProfileSettings = RunSettings['profiles'][string];

/** One way to start an agent. */
export interface Profile {
  name: string;
  runtime: AdapterId;
  /** An absolute path. */
  program: string;
  args: string[];
  /** Added to the caller's environment. It may hold secrets, so it is never stored. */
  env: Record<string, string>;
  model: string | undefined;
}

export const noRuntime = `none of ${listAll(runtimeIds.map((id) => adapterOf(id).program))}`;

/** The user's profiles, after one for each runtime that stands for the agent on PATH. */
export function profilesOf(settings: RunSettings): Map<string, ProfileSettings> {
  return new Map([
    ...runtimeIds.map((runtime) => [runtime, { runtime }] as const),
    ...Object.entries(settings.profiles),
  ]);
}

/** The named profile; else the default one, if it has the wanted runtime; else the agent found on PATH. */
export function chooseProfile(context: Context, settings: RunSettings, named?: string, wanted?: AdapterId): Profile {
  const profiles = profilesOf(settings);
  const defaultProfile = settings.defaultProfile || undefined;
  const defaultFits = !wanted || profiles.get(defaultProfile ?? '')?.runtime === wanted;
  const name =
    (named === undefined || profiles.has(named)
      ? named
      : (runtimeIds.find((id) => adapterOf(id).program === named) ?? named)) ??
    (defaultFits ? defaultProfile : undefined) ??
    wanted ??
    runtimeIds.find((runtime) => findProgram(context.env, adapterOf(runtime).program));
  const where = userSettingsPath(context);
  if (!name) throw noAgent(`${noRuntime} is on PATH`, where);

  const profile = profiles.get(name);
  if (!profile) {
    const near = closest(name, [...profiles.keys()]);
    throw usageError(
      `there is no profile named ${name}`,
      near ? `did you mean ${near}?` : `the profiles are ${[...profiles.keys()].join(', ')}; add others in ${where}`,
    );
  }

  const { runtime, binary = adapterOf(runtime).program, args = [], model } = profile;
  const env = profileEnvironment(context, profile);
  const program = findProgram({ ...context.env, ...env }, binary.includes('/') ? fromHome(context, binary) : binary);
  if (!program) throw noAgent(`the profile ${name} starts ${binary}, which was not found`, where);
  return { name, runtime, program, args, env, model };
}

/** The variables that a profile adds. It cannot take the place of the caller's policy. */
export function profileEnvironment(context: Context, { runtime, env, configDir }: ProfileSettings): Profile['env'] {
  return {
    ...env,
    ...Object.fromEntries(Object.entries(policyVariables(context.env)).filter(([, folder]) => folder)),
    ...(configDir && { [adapterOf(runtime).home.variable!]: fromHome(context, configDir) }),
  };
}

function noAgent(message: string, settingsPath: string): SkillmoatError {
  return new SkillmoatError('agent_missing', message, {
    hint: `install the agent, or give its path as a profile's "binary" in ${settingsPath}`,
  });
}
