import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { SkillmoatError, usageError } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import { runtimeIds, type RuntimeId } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';
import { readUserSettings, userSettingsPath } from '../settings/settings-file.ts';
import { closest } from '../text/closest.ts';

const price = z.number().check(z.nonnegative());

const profileSchema = z.strictObject({
  runtime: z.enum(runtimeIds),
  binary: z.optional(z.string()),
  configDir: z.optional(z.string()),
  env: z.optional(z.record(z.string(), z.string())),
  args: z.optional(z.array(z.string())),
  model: z.optional(z.string()),
});

const settingsSchema = z.strictObject({
  maxConcurrentRuns: z._default(z.int().check(z.positive()), 2),
  defaultProfile: z.optional(z.string()),
  profiles: z._default(z.record(z.string(), profileSchema), {}),
  /** US dollars for a million tokens, by model. */
  prices: z._default(
    z.record(z.string(), z.strictObject({ input: price, cachedInput: z.optional(price), output: price })),
    {},
  ),
});

type RunSettings = z.output<typeof settingsSchema>;
export type Prices = RunSettings['prices'];
type ProfileSettings = z.output<typeof profileSchema>;

/** One way to start an agent. */
interface Profile {
  name: string;
  runtime: RuntimeId;
  /** An absolute path. */
  program: string;
  args: string[];
  /** Added to the caller's environment. It may hold secrets, so it is never stored. */
  env: Record<string, string>;
  model: string | undefined;
}

const agents = {
  'claude-code': { command: 'claude', folderVariable: 'CLAUDE_CONFIG_DIR' },
  codex: { command: 'codex', folderVariable: 'CODEX_HOME' },
};

/** The `runs` section of the user's settings. */
export function readRunSettings(context: Context): RunSettings {
  return readUserSettings(context, 'runs', settingsSchema);
}

/** The user's profiles, after one for each runtime that stands for the agent on PATH. */
export function profilesOf(settings: RunSettings): Map<string, ProfileSettings> {
  return new Map([
    ...runtimeIds.map((runtime) => [runtime, { runtime }] as const),
    ...Object.entries(settings.profiles),
  ]);
}

/** The named profile; else the default one, if it has the wanted runtime; else the agent found on PATH. */
export function chooseProfile(context: Context, settings: RunSettings, named?: string, wanted?: RuntimeId): Profile {
  const profiles = profilesOf(settings);
  const { defaultProfile } = settings;
  const defaultFits = !wanted || profiles.get(defaultProfile ?? '')?.runtime === wanted;
  const name =
    (named === 'claude' && !profiles.has(named) ? 'claude-code' : named) ??
    (defaultFits ? defaultProfile : undefined) ??
    wanted ??
    runtimeIds.find((runtime) => findProgram(context.env, agents[runtime].command));
  const where = userSettingsPath(context);
  if (!name) throw noAgent('neither claude nor codex is on PATH', where);

  const profile = profiles.get(name);
  if (!profile) {
    const near = closest(name, [...profiles.keys()]);
    throw usageError(
      `there is no profile named ${name}`,
      near ? `did you mean ${near}?` : `the profiles are ${[...profiles.keys()].join(', ')}; add others in ${where}`,
    );
  }

  const { runtime, binary = agents[runtime].command, args = [], model } = profile;
  const env = profileEnvironment(context, profile);
  const program = findProgram({ ...context.env, ...env }, binary.includes('/') ? fromHome(context, binary) : binary);
  if (!program) throw noAgent(`the profile ${name} starts ${binary}, which was not found`, where);
  return { name, runtime, program, args, env, model };
}

/** The variables that a profile adds. It cannot take the place of the caller's machine policy, which may be a team's. */
export function profileEnvironment(context: Context, { runtime, env, configDir }: ProfileSettings): Profile['env'] {
  const { SKILLMOAT_MACHINE_DIR } = context.env;
  return {
    ...env,
    ...(SKILLMOAT_MACHINE_DIR && { SKILLMOAT_MACHINE_DIR }),
    ...(configDir && { [agents[runtime].folderVariable]: fromHome(context, configDir) }),
  };
}

/** A path in the settings. A relative one is never taken from the project, which could then choose the program. */
export function fromHome({ home }: Context, path: string): string {
  return resolve(home, path.replace(/^~(?=\/|$)/, '.'));
}

function noAgent(message: string, settingsPath: string): SkillmoatError {
  return new SkillmoatError('agent_missing', message, {
    hint: `install the agent, or give its path as a profile's "binary" in ${settingsPath}`,
  });
}
