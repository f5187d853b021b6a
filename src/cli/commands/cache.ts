import { pruneCache, showCache } from '../../sources/cache.ts';
import { oneLine } from '../../text/printable.ts';
import { count, formatBytes } from '../../text/wording.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { dryRun, json } from '../options.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

const show = defineCommand({
  summary: 'Show where the cache is and what it holds',
  options: { json },
  run: ({ context }) => showCache(context),
  view: ({ path, bytes, parts, repositories }) =>
    [
      `${path}  ${style.bold(formatBytes(bytes))}`,
      table(
        parts.map((part) => [part.name, count(part.entries, 'entry', 'entries'), formatBytes(part.bytes)]),
        '  ',
      ),
      table(
        repositories.map((repository) => [
          oneLine(repository.url),
          formatBytes(repository.bytes),
          style.dim(`used ${repository.lastUsed.slice(0, 10)}`),
        ]),
        '  ',
      ),
    ]
      .filter(Boolean)
      .join('\n'),
});

const prune = defineCommand({
  summary: 'Delete what has not been used lately',
  options: {
    olderThan: { type: 'number', value: 'DAYS', help: 'Keep what was used within this time; 30 by default' },
    all: { type: 'switch', help: 'Empty the cache' },
    dryRun,
    json,
  },
  run: ({ context, flags }) =>
    pruneCache(context, { olderThanDays: flags.all ? 0 : flags.olderThan, dryRun: flags.dryRun }),
  view: ({ entries, bytes }, { flags }) =>
    `${flags.dryRun ? 'Would delete' : 'Deleted'} ${count(entries, 'entry', 'entries')}, ${formatBytes(bytes)}.`,
});

export const command: CommandGroup = { subcommands: { show, prune }, fallback: 'show' };
