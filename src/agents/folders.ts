import { join, resolve } from 'node:path';
import { usageError } from '../error.ts';
import { readText } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { Adapter } from './adapter.ts';

/** An agent's own folder for the user, such as `~/.claude`, wherever its variable has moved it. */
export function agentHome(context: Context, { home }: Adapter): string {
  const moved = home.variable && context.env[home.variable]?.trim();
  return moved ? resolve(context.cwd, moved, home.inVariable ?? '') : join(context.home, home.inHome ?? home.folder);
}

/** Where an organisation puts the settings and skills that an agent's users cannot override. */
export function machineFolder({ env }: Context, { machine, name }: Adapter): string {
  if (!machine) throw usageError(`${name} has no machine-wide hooks`, 'leave out --managed');
  const { platform } = process;
  return env[machine.variable] || machine[platform === 'darwin' || platform === 'win32' ? platform : 'linux'];
}

/** The file that holds an agent's hooks, for the user or for the whole machine. */
export function hooksFile(context: Context, adapter: Adapter, managed: boolean): string {
  const { user, machine = '' } = adapter.hookFiles;
  return managed ? join(machineFolder(context, adapter), machine) : join(agentHome(context, adapter), user);
}

/** Whether an agent's settings name our hook, for the user or for the whole machine. */
export function isHooked(context: Context, adapter: Adapter, managed: boolean): boolean {
  return (!managed || adapter.machine !== undefined) && holdsHooks(hooksFile(context, adapter, managed));
}

/** Whether a settings file names our hook. It needs no parser, so it is cheap enough for every `add`. */
export function holdsHooks(file: string): boolean {
  return readText(file)?.includes('skillmoat-hook') ?? false;
}
