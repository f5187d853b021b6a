import type { ProgramAct } from './acts.ts';
import { matchCommand } from './patterns.ts';
import type { Program } from './program.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from './shell/options.ts';
import { baseName, withWildcards } from './shell/word.ts';
import { programNamed } from './table.ts';
import { system } from './table/system.ts';

const version = /(?<=.)(@[^/]*|[=<>~!]=.*|\[.*)$/;
const localPath = /^(\.|\/|~|file:)/;
/** Code straight from a repository or an archive, which no registry has a record of. */
const fromRepository = /^(github:|gitlab:|bitbucket:|git\+|git@|https?:\/\/)/;
const mostPackages = 32;

/** A package's name, from the way that a command line spells it: `@scope/tool@2` is `@scope/tool`. */
function packageName(spelling: string): string {
  return withWildcards(spelling.slice(0, 200).replace(version, ''));
}

/** The command that a runner such as `npx` or `pnpm exec` starts, and the packages that it downloads for that. */
export function launchedBy(
  name: string,
  program: Program,
  options: ParsedOptions,
  args: string[],
): { argv: string[]; acts: ProgramAct[] } | undefined {
  const fetch = matchCommand(program.fetches, options);
  const match = fetch ?? matchCommand(program.launches, options);
  const position = match && options.positions[match.end];
  if (!match || position === undefined) return undefined;
  const own = readOptions(args.slice(0, position), program.valued);
  const [spelling = '', ...rest] = args.slice(position);
  const isBare = !fetch && match.words.length === 0;
  // In `yarn vercel` the word is a program, and in `yarn install` or `yarn test` it is not.
  const bin = programNamed(spelling);
  if (isBare && (!(bin?.acts ?? bin?.writes ?? bin?.taskOptions?.packages) || Object.values(system).includes(bin!)))
    return undefined;
  const isCreator = /^(create|init)$/.test(match.words[0] ?? '');
  const given = valuesOf(own, name.startsWith('uv') ? '--from' : '-p --package --spec');
  const packages =
    fetch && !hasOption(own, '--no --no-install --offline') ? (given.length > 0 ? given : [spelling]) : [];
  const acts = packages
    .filter((each) => !localPath.test(each))
    .map(packageName)
    .map((each): ProgramAct => ({
      kind: 'run-package',
      command: [name, ...match.words, each].join(' '),
      package: each,
    }));
  const started = localPath.test(spelling) ? spelling : baseName(packageName(spelling));
  return { argv: [isCreator ? `create-${started}` : started, ...rest], acts };
}

/** Adding a registry's package to the project is ordinary. Installing one for the whole machine, or from a repository, is not. */
export function installedOutside(name: string, program: Program, options: ParsedOptions): ProgramAct[] {
  const outside = matchCommand(program.installsOutside, options);
  const match = outside ?? matchCommand(program.installs, options);
  if (!match) return [];
  const named = options.operands.slice(match.end, match.end + mostPackages);
  const packages = outside ? (named.length > 0 ? named : ['.']) : named.filter((each) => fromRepository.test(each));
  // `npm i` and `npm add` are one act with `npm install`, but `uv tool install` is not `uv pip install`.
  const command = `${name} ${match.words.length > 1 ? match.words.join(' ') : 'install'}`;
  return packages
    .map(packageName)
    .map((each) => ({ kind: outside ? 'install' : 'run-package', command: `${command} ${each}`, package: each }));
}
