import { isAmong } from '../text/word-list.ts';
import { programName } from './shell/word.ts';

/** Ways to start one thing, separated by commas. With `before`, that holds only where one of those words comes next. */
interface Synonyms {
  starts: string;
  before?: string;
}

const packageRunners = 'npx, npx -y, npx --yes, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bunx';
const scriptRunners = 'npm run, npm run-script, pnpm run, yarn run, bun run';

/** A runner may load the project's code. So it is as good as no runner only for a tool that does so anyway. */
const synonyms: Synonyms[] = [
  { starts: 'python, python3' },
  { starts: 'pip, pip3, python -m pip, python3 -m pip' },
  { starts: 'node, nodejs' },
  { starts: 'make, gmake' },
  { starts: 'gofmt, go fmt' },
  { starts: 'docker compose, docker-compose' },
  { starts: 'gradle, ./gradlew' },
  { starts: 'mvn, ./mvnw' },
  { starts: packageRunners },
  { starts: scriptRunners },
  { starts: `${scriptRunners}, npm, pnpm, yarn, bun`, before: 'test start' },
  { starts: `${scriptRunners}, pnpm, yarn`, before: 'build dev lint format typecheck' },
  { starts: `, ${packageRunners}, pnpm, yarn`, before: 'eslint prettier jest vitest mocha playwright vite next' },
  { starts: ', python -m, python3 -m, uv run, poetry run', before: 'pytest mypy pylint flake8 tox nox coverage' },
  { starts: ', bundle exec', before: 'rspec rubocop rake' },
];

/**
 * Other words for the same command, any of which the author of an `allowed-tools` entry may have written.
 *
 * @example commandSynonyms(['docker-compose', 'up']) // [['docker', 'compose', 'up']]
 */
export function commandSynonyms([program = '', ...args]: readonly string[]): string[][] {
  const words = [programName(program).replace(/^python3\.\d+$/, 'python3'), ...args];
  return synonyms.flatMap(({ starts, before }) => {
    if (!starts.includes(words[0]!) && !before?.includes(words[0]!)) return [];
    const all = starts.split(', ').map((start) => start.split(' ').filter(Boolean));
    const used = all.findLast(
      (start) =>
        start.every((word, index) => word === words[index]) && (!before || isAmong(before, words[start.length] ?? '')),
    );
    const others = used ? all.filter((start) => start !== used || program !== words[0]) : [];
    return others.map((start) => [...start, ...words.slice(used!.length)]);
  });
}
