import { usageError } from '../../error.ts';
import { pruneBackups } from '../../install/transaction/prune-backups.ts';
import { pruneRuns } from '../../run/prune.ts';
import { listRuns } from '../../run/runs.ts';
import { readRetentionSettings } from '../../settings/retention.ts';
import { userSettingsPath } from '../../settings/settings-file.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { dryRun, json } from '../options.ts';

export const command = defineCommand({
  details:
    "A run's folder holds its log, report and patch, and a backup holds a skill that you had edited. Neither can be\n" +
    'brought back. With retention.runDays or retention.backupDays in your settings, this also happens by itself.',
  options: {
    runs: { type: 'number', value: 'DAYS', help: 'Delete the runs that ended longer ago than this' },
    backups: { type: 'number', value: 'DAYS', help: 'Delete the backups that are older than this' },
    dryRun,
    json,
  },
  async run({ context, flags }) {
    const isNamed = flags.runs !== undefined || flags.backups !== undefined;
    const { runDays, backupDays } = isNamed
      ? { runDays: flags.runs, backupDays: flags.backups }
      : readRetentionSettings(context);
    const [runs, backups] = [runDays, backupDays].map((olderThanDays) =>
      typeof olderThanDays === 'number' ? { olderThanDays, dryRun: flags.dryRun } : undefined,
    );
    if (!runs && !backups)
      throw usageError(
        'no age is given, so nothing was deleted',
        `pass --runs DAYS or --backups DAYS, or set retention in ${userSettingsPath(context)}`,
      );
    const { deleted = [], kept = [] } = runs ? await pruneRuns(context, await listRuns(context), runs) : {};
    return { runs: deleted, backups: backups ? await pruneBackups(context, backups) : [], kept };
  },
  view: ({ runs, backups, kept }, { flags }) =>
    [
      `${flags.dryRun ? 'Would delete' : 'Deleted'} ${count(runs.length, 'run')} and ${count(backups.length, 'backup')}.`,
      ...(flags.dryRun ? [...runs, ...backups].map((name) => `  ${name}`) : []),
      ...kept.map(({ id, reason }) => `Kept run ${id}: ${oneLine(reason)}.`),
    ].join('\n'),
});
