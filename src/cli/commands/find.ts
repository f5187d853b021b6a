import { find, type Listing } from '../../sources/directory/search.ts';
import { oneLine } from '../../text/printable.ts';
import { count, shellWord } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { runCli } from '../main.ts';
import { json, offline } from '../options.ts';
import { ask } from '../terminal/ask.ts';
import { tell } from '../terminal/output.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

export const command = defineCommand({
  usage: '[WORDS...]',
  details:
    "Skills from your team's directory come first.\n" +
    'On a terminal, choose a result to review and add it. With -y, or into a pipe, the results are only listed.',
  options: {
    team: { type: 'switch', help: "Only your team's directory; with no words, all of it" },
    owner: { type: 'text', value: 'OWNER', help: 'Only skills of this GitHub owner' },
    limit: { type: 'number', value: 'N', help: 'The most results to show (default: 20)' },
    offline,
    json,
  },
  async run({ context, args, flags, interactive }): Promise<{ listings?: Listing[]; exitCode: number }> {
    const search = (query: string) => find(context, { ...flags, query });
    if (!interactive || flags.yes || !process.stdout.isTTY)
      return { listings: await search(args.join(' ')), exitCode: 0 };

    for (let query = args.length > 0 || flags.team ? args.join(' ') : undefined; ; query = undefined) {
      const chosen = await choose(await search(query ?? (await askForQuery())));
      if (chosen)
        return {
          exitCode: await runCli([
            'add',
            chosen.source,
            `--skill=${chosen.name}`,
            ...(flags.offline ? ['--offline'] : []),
          ]),
        };
    }
  },
  view({ listings }) {
    const best = listings?.[0];
    if (!best) return listings && 'No skills found';
    const choice = best.source.startsWith('team:') ? '' : ` --skill ${shellWord(oneLine(best.name))}`;
    const next = `skillmoat add ${shellWord(oneLine(best.source))}${choice}`;
    return `${table(listings.map(cells).map(([name, ...rest]) => [style.bold(name!), ...rest]))}\n\nReview and install one with \`${next}\`.`;
  },
  json: ({ listings }) => listings,
  exitCode: ({ exitCode }) => exitCode,
});

function askForQuery(): Promise<string> {
  return ask<string>((prompts, output) =>
    prompts.text({
      message: 'Search for skills',
      validate: (text) => (text?.trim() ? undefined : 'Type a word'),
      output,
    }),
  );
}

/** The chosen skill, or `undefined` to search again. */
async function choose(listings: Listing[]): Promise<Listing | undefined> {
  if (listings.length === 0) {
    tell('No skills found');
    return undefined;
  }
  const labels = [...table(listings.map(cells)).split('\n'), 'Search again'];
  const options = labels.map((label, value) => ({ label, value }));
  const message = 'Choose a skill to review';
  return listings[await ask<number>((prompts, output) => prompts.select({ message, options, maxItems: 14, output }))];
}

function cells({ name, source, installs }: Listing): string[] {
  return [oneLine(name, 40), oneLine(source, 44), count(installs, 'install')];
}
