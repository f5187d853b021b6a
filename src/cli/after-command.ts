import { existsSync } from 'node:fs';
import { backupsFolder } from '../install/transaction/backups-folder.ts';
import type { Context } from '../settings/context.ts';
import { credentialsPath } from '../settings/team-configured.ts';

/** These can change what is installed, or the guard. */
const changing = /^(add|install|update|patch|remove|enable|disable|sync|provision|grant|revoke|doctor|guard o(n|ff))$/;
/** Nobody reads what these say, or they are no work on this machine's skills. */
const apart = /^(mcp|completion|exec|serve|runner|admin)\b/;

/** Upkeep that follows a command, whether or not it worked. Most machines need none, and load nothing for it. */
export async function afterCommand(context: Context, name: string, isDryRun: boolean): Promise<void> {
  if (apart.test(name) || isDryRun) return;
  const changed = changing.test(name);
  if (existsSync(credentialsPath(context)))
    await (await import('./inventory-upkeep.ts')).keepInventory(context, changed);
  if (changed && existsSync(backupsFolder(context)))
    await (await import('../install/transaction/prune-backups.ts')).pruneBackupsBySetting(context);
}
