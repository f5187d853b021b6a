import { join } from 'node:path';
import type { Context } from '../settings/context.ts';

export const guardedAgents = ['claude-code', 'codex'] as const;

export type GuardedAgent = (typeof guardedAgents)[number];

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
