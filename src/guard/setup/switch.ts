import { existsSync } from 'node:fs';
import { codexConfigPath } from '../../agents/disabled.ts';
import { hasCode, SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import type { Context } from '../../settings/context.ts';
import type { Change, EditOptions } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { editToml } from '../../settings/edit-toml.ts';
import { isRecord, mappingOf } from '../../text/record.ts';
import { guardedAgents, guardHome, launcherPath, type GuardedAgent } from '../folders.ts';
import { listCodexHooks } from './codex-trust.ts';
import { hookTable, setOurHooks, type HookTable } from './hook-definitions.ts';
import { hooksFile, machineGuardHome } from './hooks-file.ts';
import { installRuntime } from './runtime.ts';

export interface SwitchOptions extends EditOptions {
  /** By default both. */
  agents?: readonly GuardedAgent[];
  /** Change the machine-wide settings, which a repository cannot override. It needs an administrator's rights. */
  managed?: boolean;
}

export interface Switched {
  agent: GuardedAgent;
  file: string;
  changed: boolean;
}

/**
 * Adds our hooks to the agents' settings, and touches nothing else there. Codex runs a user's hooks only once they are
 * trusted: `trust` records that for ours alone, as its `/hooks` screen would.
 *
 * @example await guardOn(context, { agents: ['claude-code'] });
 */
export async function guardOn(
  context: Context,
  options: SwitchOptions & { trust?: boolean } = {},
): Promise<Switched[]> {
  const { agents = guardedAgents, managed = false, dryRun, trust } = options;
  const machine = managed ? machineGuardHome(context) : undefined;
  const launcher = launcherPath(machine ?? guardHome(context), 'hook');
  const editAll = async (pretend: boolean | undefined) => {
    const switched = [];
    for (const agent of agents) switched.push(await edit(context, agent, managed, hookTable(agent, launcher), pretend));
    return switched;
  };
  // A trial first, so that one broken file leaves the other as it was.
  const trial = await editAll(true);
  if (dryRun) return trial;
  await installRuntime(context, machine).catch((cause: unknown) => {
    if (!managed || !hasCode(cause, 'EACCES', 'EPERM')) throw cause;
    throw new SkillmoatError('needs_administrator', `writing ${machine} takes an administrator's rights`, {
      hint: 'run `sudo skillmoat guard on --managed`',
      cause,
    });
  });
  const switched = await editAll(false);
  if (trust && !managed && agents.includes('codex')) await trustInCodex(context);
  return switched;
}

/** Takes our hooks out. The copy of Skillmoat stays, since conversations that are open still call it. */
export async function guardOff(context: Context, options: SwitchOptions = {}): Promise<Switched[]> {
  const switched = [];
  for (const agent of options.agents ?? guardedAgents)
    switched.push(await edit(context, agent, options.managed ?? false, {}, options.dryRun));
  return switched;
}

async function edit(
  context: Context,
  agent: GuardedAgent,
  managed: boolean,
  table: HookTable,
  dryRun?: boolean,
): Promise<Switched> {
  const file = hooksFile(context, agent, managed);
  const adding = Object.keys(table).length > 0;
  if (!adding && !existsSync(file)) return { agent, file, changed: false };

  const isToml = file.endsWith('.toml');
  const change: Change = (settings, { madeHere }) => {
    if (settings.hooks !== undefined && !isRecord(settings.hooks))
      throw new SkillmoatError('invalid_settings', `${file}: "hooks" must be an object`, {
        hint: 'the file was left as it is',
      });
    setOurHooks(settings, table);
    if (!isToml) return;
    // Without this, a trusted project could switch every hook off.
    const features = mappingOf(settings.features);
    if (adding) settings.features = { ...features, hooks: true };
    else if (!settings.hooks && madeHere && Object.keys(features).join() === 'hooks') delete settings.features;
  };
  return { agent, file, changed: await (isToml ? editToml : editJson)(context, file, change, { dryRun }) };
}

async function trustInCodex(context: Context): Promise<void> {
  const program = findProgram(context.env, 'codex');
  if (!program) {
    throw new SkillmoatError('agent_missing', 'the hooks were added, but trusting them needs codex on PATH', {
      hint: 'start Codex and trust them in /hooks',
    });
  }
  const file = hooksFile(context, 'codex', false);
  const listed = await listCodexHooks({ program, args: ['--enable', 'hooks'], cwd: context.home, env: context.env });
  const launcher = launcherPath(guardHome(context), 'hook');
  const commands = Object.values(hookTable('codex', launcher)).map((groups) => groups[0]!.hooks[0]!.command);
  const ours = listed.filter(({ key, command }) => key.includes('hooks.json:') && commands.includes(command));
  if (ours.length === 0)
    throw new SkillmoatError('codex_hooks_unknown', `Codex does not load ${file}`, {
      hint: 'run `skillmoat guard status`',
    });
  await editToml(context, codexConfigPath(context), (settings) => {
    const hooks = mappingOf(settings.hooks);
    const trusted = Object.fromEntries(ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    settings.hooks = { ...hooks, state: { ...mappingOf(hooks.state), ...trusted } };
  });
}
