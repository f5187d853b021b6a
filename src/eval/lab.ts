import type { Prices } from '../agents/spending.ts';
import { usageError } from '../error.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { choosePermissionMode } from '../policy/permission-mode.ts';
import type { Policy } from '../policy/policy.ts';
import type { PermissionMode } from '../protocol/run.ts';
import { planEnclosure, type Enclosure } from '../run/enclosure/plan-enclosure.ts';
import { environmentForAgent, environmentForTmux } from '../run/environment.ts';
import { canCapCost } from '../run/limits.ts';
import { secretMask } from '../run/masks.ts';
import { chooseProfile, type Profile } from '../run/profile.ts';
import { readRunSettings } from '../run/settings.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { checkTrialOptions, evalDefaults, type TrialOptions } from './options.ts';

/** What all runs of an evaluation share, whichever skill they try. */
export interface Lab {
  /** In the user's working folder, with the profile's variables. */
  context: Context;
  project: string;
  policy: Policy;
  profile: Profile;
  model: string | undefined;
  graderModel: string | undefined;
  permissionMode: PermissionMode;
  timeoutMinutes: number;
  prices: Prices;
  /** Whether what the runs cost will be known. */
  isPriced: boolean;
  enclosure: Enclosure | undefined;
  agentEnv: Context['env'];
  maskSecrets: (text: string) => string;
}

/** Checks the options and finds the agent, before anything is fetched. */
export async function openLab(context: Context, options: TrialOptions): Promise<Lab> {
  checkTrialOptions(options);
  if (process.platform === 'win32') throw usageError('evaluations run only on Linux and macOS', 'run it inside WSL 2');
  const project = findProjectRoot(context);
  const policy = await loadPolicy(context, project);
  const settings = readRunSettings(context);
  const profile = chooseProfile(context, settings, options.agent);
  const { runtime } = profile;
  const model = options.model ?? profile.model;
  const graderModel = options.graderModel ?? model;
  const isPriced = canCapCost(runtime, [model, graderModel], settings.prices, options.maxCostUsd);
  const handedOver = { ...context, env: environmentForTmux(context.env, profile.env) };
  return {
    context: { ...context, env: { ...context.env, ...profile.env } },
    project,
    policy,
    profile,
    model,
    graderModel,
    permissionMode: choosePermissionMode(context, policy, options.permissionMode),
    timeoutMinutes: options.timeoutMinutes ?? evalDefaults.timeoutMinutes,
    prices: settings.prices,
    isPriced,
    // What a grant lets a skill write elsewhere stays closed: a test is to leave nothing behind.
    enclosure: planEnclosure(context, settings, [], {}),
    agentEnv: environmentForAgent(handedOver, { record: { runtime } }),
    maskSecrets: secretMask(context.env, profile.env),
  };
}
