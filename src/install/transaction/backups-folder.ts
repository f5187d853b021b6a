import { join } from 'node:path';
import type { Context } from '../../settings/context.ts';

/** Holds a folder for each transaction that replaced something of the user's, named for its time. */
export function backupsFolder(context: Context): string {
  return join(context.folders.state, 'backups');
}
