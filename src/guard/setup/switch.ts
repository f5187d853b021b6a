import { existsSync, rmSync } from 'node:fs';
import { hooksFile, isHooked } from '../../agents/folders.ts';
import { adapterOf, adapters, type AdapterId } from '../../agents/registry.ts';
import { hasCode, SkillmoatError } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import type { EditOptions } from '../../settings/edit-file.ts';
import { guardHome, guardState, launcherPath, machineGuardHome } from '../folders.ts';
import { installRuntime } from './runtime.ts';

export interface GuardSwitchOptions extends EditOptions {
  /** By default all, but for an agent that is guarded only by name and is not yet. */
  agents?: readonly AdapterId[];
  /** Change the machine-wide settings, which a repository cannot override. It needs an administrator's rights. */
  managed?: boolean;
}

export interface GuardSwitched {
  agent: AdapterId;
  file: string;
  changed: boolean;
}

/**
 * Adds our hooks to the agents' settings, and touches nothing else there. Where an agent runs a user's hooks only once
 * they are trusted, as Codex does, `trust` records that for ours alone.
 *
 * @example await guardOn(context, { agents: ['claude-code'] });
 */
export async function guardOn(
  context: Context,
  options: GuardSwitchOptions & { trust?: boolean } = {},
): Promise<GuardSwitched[]> {
  const { agents = defaultAgents(context, options), managed = false, dryRun, trust } = options;
  const machine = managed ? machineGuardHome(context) : undefined;
  const launcher = launcherPath(machine ?? guardHome(context), 'hook');
  // A trial first, so that one broken file leaves the others as they were.
  const trial = await register(context, { ...options, dryRun: true }, launcher);
  if (dryRun) return trial;
  await installRuntime(context, machine).catch((cause: unknown) => {
    if (!managed || !hasCode(cause, 'EACCES', 'EPERM')) throw cause;
    throw new SkillmoatError('needs_administrator', `writing ${machine} takes an administrator's rights`, {
      hint: 'run `sudo skillmoat guard on --managed`',
      cause,
    });
  });
  const switched = await register(context, options, launcher);
  if (trust && !managed) for (const agent of agents) await (await adapterOf(agent).setup()).trust?.(context, launcher);
  return switched;
}

/** Takes our hooks out. The copy of Skillmoat stays, since conversations that are open still call it. */
export function guardOff(context: Context, options: GuardSwitchOptions = {}): Promise<GuardSwitched[]> {
  return register(context, options, undefined);
}

function defaultAgents(context: Context, { managed = false }: GuardSwitchOptions): AdapterId[] {
  return adapters.filter((adapter) => !adapter.onlyByName || isHooked(context, adapter, managed)).map(({ id }) => id);
}

async function register(
  context: Context,
  options: GuardSwitchOptions,
  launcher: string | undefined,
): Promise<GuardSwitched[]> {
  const { agents = defaultAgents(context, options), managed = false, dryRun } = options;
  const switched = [];
  for (const adapter of agents.map(adapterOf)) {
    const file = hooksFile(context, adapter, managed);
    const changed =
      (launcher !== undefined || existsSync(file)) &&
      (await (await adapter.setup()).register(context, { file, managed }, launcher, dryRun));
    if (changed && !dryRun) rmSync(guardState(context, 'heard', adapter.id), { force: true });
    switched.push({ agent: adapter.id, file, changed });
  }
  return switched;
}
