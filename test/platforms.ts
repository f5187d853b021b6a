import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What cannot run where: the test files with such a `path` below test/, or with such `text`. All of them run on Linux. */
export const exceptions = [
  {
    on: ['darwin', 'win32'],
    reason: 'It needs bubblewrap, /proc or a mounted disk of Linux',
    path: /^(runner\/enclosure|server\/full-disk|run\/(leaks-and-losses|surroundings))\./,
    text: /\bbwrap\b|\/proc\/|\bunshare\b/,
  },
  {
    on: ['win32'],
    reason: 'Runs, evaluations and the sandbox are not made for Windows',
    path: /^(run|runner|eval|web|package|released)\/|^guard\/exec\.|^docs\/examples\./,
  },
  { on: ['win32'], reason: 'It drives a terminal through tmux', text: /support\/terminal\.ts|\btmux\b/ },
  {
    on: ['win32'],
    reason: 'It starts a real agent or the `skills` CLI by the path that npm gives it on POSIX',
    text: /support\/agents\.ts|programs\.(claude|codex|gemini|copilot|opencode|node24)|realAgents|\.peer\(/,
  },
  { on: ['win32'], reason: 'It reaches PostgreSQL by a Unix socket', text: /\/(postgres|engines)\.ts/ },
  {
    on: ['win32'],
    reason: 'It sets file modes, sends signals or starts a shell script',
    path: /^settings\/process-identity\./,
    text: /\bchmod|\bexecutable\(|\b0o[0-7]{3}\b|\bSIG[A-Z]{3,}\b|\bstart\('(\/bin\/)?(ba)?sh'/,
  },
  {
    on: ['win32'],
    reason: 'It expects relative links, or POSIX paths in what is printed. test/windows has its counterpart',
    path: /^(agents|catalog|doctor|guard|install)\//,
  },
];

/** The test files to leave out on a system, from the repository's root. */
export function cannotRunOn(platform: string): string[] {
  const applying = exceptions.filter(({ on }) => on.includes(platform));
  if (applying.length === 0) return [];
  const folders = readdirSync(import.meta.dirname, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name !== 'programs',
  );
  return folders
    .flatMap(({ name }) =>
      readdirSync(join(import.meta.dirname, name), { recursive: true, encoding: 'utf8' }).map(
        (file) => `${name}/${file.replaceAll('\\', '/')}`,
      ),
    )
    .filter((file) => file.endsWith('.test.ts'))
    .filter((file) => {
      const source = readFileSync(join(import.meta.dirname, file), 'utf8');
      return applying.some(({ path, text }) => path?.test(file) || text?.test(source));
    })
    .map((file) => `test/${file}`);
}
