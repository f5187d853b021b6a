import { appendFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../error.ts';
import { readText } from '../files/read.ts';
import type { Context } from './context.ts';
import { credentialsPath } from './team-configured.ts';

/**
 * What this machine keeps for its team's inventory.
 *
 * | Name | Holds |
 * |---|---|
 * | `on` | Nothing. It exists while the server signed in to asks for reports |
 * | `told` | Nothing. It exists once the user has been told so |
 * | `tried` | Nothing. Its time is when the server was last asked |
 * | `projects` | The projects that have been worked in, one path a line |
 * | `network.json` | How the user's own commands reach the server |
 * | `machine.json` | The machine's random id |
 * | `last.json` | How the last report went |
 */
type Part = 'on' | 'told' | 'tried' | 'projects' | 'network.json' | 'machine.json' | 'last.json' | 'claims';

export const unwritable = ['EACCES', 'EPERM', 'EROFS', 'ENOSPC'];
const reportEveryMs = 60 * 60_000;

export function inventoryPath(context: Context, part: Part | ''): string {
  return join(context.folders.state, 'inventory', part);
}

export function hasLogin(context: Context): boolean {
  return existsSync(credentialsPath(context));
}

export function isInventoryOn(context: Context): boolean {
  return existsSync(inventoryPath(context, 'on'));
}

/** Keeps what the server has just said. Where reporting has begun, a report is due at once. */
export function noteInventorySwitch(context: Context, isOn: boolean): void {
  if (isOn && isInventoryOn(context)) return;
  // A command that only reads must work where the state cannot be written.
  unless(unwritable, () => {
    forgetInventorySwitch(context);
    mark(context, isOn ? 'on' : 'tried');
  });
}

export function forgetInventorySwitch(context: Context): void {
  for (const part of ['on', 'told', 'tried'] as const) rmSync(inventoryPath(context, part), { force: true });
}

export function isReportDue(context: Context): boolean {
  const triedAt = statSync(inventoryPath(context, 'tried'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.abs(Date.now() - triedAt) > reportEveryMs;
}

export function mark(context: Context, part: 'on' | 'told' | 'tried'): void {
  mkdirSync(inventoryPath(context, ''), { recursive: true, mode: 0o700 });
  writeFileSync(inventoryPath(context, part), '');
}

export function knownProjects(context: Context): string[] {
  return (readText(inventoryPath(context, 'projects')) ?? '').split('\n').filter(Boolean);
}

/** Returns whether the project is new. */
export function noteProject(context: Context, root: string): boolean {
  if (root.includes('\n') || knownProjects(context).includes(root)) return false;
  appendFileSync(inventoryPath(context, 'projects'), `${root}\n`, { mode: 0o600 });
  return true;
}
