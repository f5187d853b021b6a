import { join } from 'node:path';
import type { Context } from '../settings/context.ts';

/** A path in the guard's state: conversations, script approvals, guarded runs and the log. */
export function guardState(context: Context, ...parts: string[]): string {
  return join(context.folders.state, 'guard', ...parts);
}

/** Where the guard keeps its own copy of Skillmoat, and the launchers that start it. */
export function guardHome(context: Context): string {
  return join(context.folders.data, 'guard');
}

export function launcherPath(folder: string, name: 'hook' | 'skillmoat'): string {
  return join(folder, name === 'hook' ? 'skillmoat-hook' : name) + (process.platform === 'win32' ? '.cmd' : '');
}

/** Where the machine-wide hooks keep their copy of Skillmoat. */
export function machineGuardHome({ env }: Context): string {
  return (
    env.SKILLMOAT_MANAGED_GUARD_DIR ||
    (process.platform === 'win32' ? 'C:\\Program Files\\Skillmoat' : '/opt/skillmoat')
  );
}
