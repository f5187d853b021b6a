import { usageError } from '../../error.ts';
import { scanRecursively } from '../../review/scan-recursively.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { defineCommand } from '../command.ts';
import { json, recursive } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';

const mostYoungBytes = 16 * 1024 ** 2;
let isHeapBounded = false;

export const command = defineCommand({
  usage: '[PATH...]',
  details:
    'Each PATH is a folder that holds skills at any depth, a zip or tar archive, or a SKILL.md. With none, it scans ' +
    'every skill that the agents on this machine would load here. An installed plugin gets a result of its own, beside those of its skills. ' +
    'It exits 3 unless every skill passes.',
  options: {
    recursive,
    json,
    sarif: { type: 'switch', help: 'Print the result as SARIF 2.1.0' },
    format: {
      type: 'text',
      value: 'FORMAT',
      choices: ['text', 'json', 'sarif'],
      help: 'Another way to choose the output',
    },
  },
  async run({ context, args, flags }) {
    const [format = 'text', other] = new Set(
      [flags.json && 'json', flags.sarif && 'sarif', flags.format].filter(Boolean),
    );
    if (other) throw usageError(`the output cannot be both ${format} and ${other}`);
    const results = await scanRecursively(context, {
      recursive: flags.recursive,
      paths: args,
      onResult: (_result, done) => done > 1 && void keepHeapSmall(),
    });
    if (format === 'json') printJson(results);
    else if (format === 'text') print((await import('../views/scan.ts')).scanView(context, results));
    else printJson((await import('../../review/sarif.ts')).toSarif(results, foldersUpToGitRoot(context).at(-1)!));
    return results;
  },
  json: () => undefined,
  exitCode: (results) => (results.every(({ verdict }) => verdict === 'pass') ? 0 : 3),
});

/** A long scan makes much garbage and keeps little. On a large machine V8 would answer by growing the heap severalfold. */
async function keepHeapSmall(): Promise<void> {
  const { getHeapSpaceStatistics, setFlagsFromString } = await import('node:v8');
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')?.space_size ?? 0;
  if (isHeapBounded || young() < mostYoungBytes) return;
  isHeapBounded = true;
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=50');
}
