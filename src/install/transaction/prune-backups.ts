import { join } from 'node:path';
import { messageOf } from '../../error.ts';
import { readFolder } from '../../files/read.ts';
import { removeTree } from '../../files/remove-tree.ts';
import type { Context } from '../../settings/context.ts';
import { expiryOf, readRetentionSettings, type PruneOptions } from '../../settings/retention.ts';
import { backupsFolder } from './backups-folder.ts';

const backupName = /^(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)-\d{3}Z-\d+$/;

/** Deletes old backups of edited skills, and returns their folders. A folder that Skillmoat did not name stays. */
export async function pruneBackups(context: Context, options: PruneOptions): Promise<string[]> {
  const folder = backupsFolder(context);
  const expired = readFolder(folder)
    .filter(
      ({ name }) => backupName.test(name) && Date.parse(name.replace(backupName, '$1:$2:$3Z')) < expiryOf(options),
    )
    .map(({ name }) => join(folder, name));
  if (!options.dryRun) for (const path of expired) await removeTree(path);
  return expired;
}

/** A failure is only a warning, since the command that this follows has done its work. */
export async function pruneBackupsBySetting(context: Context): Promise<void> {
  try {
    const { backupDays } = readRetentionSettings(context);
    if (backupDays) await pruneBackups(context, { olderThanDays: backupDays });
  } catch (error) {
    context.warn(`old backups were not pruned: ${messageOf(error)}`);
  }
}
