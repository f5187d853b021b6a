import { findProgram } from '../files/find-program.ts';

const timeoutMs = 10_000;
const indexEntry = /^(\d+) \w+ \d\t(.*)$/s;

/**
 * The files below a folder that git tracks, each with whether git has it as executable. None outside a repository.
 * It is for a rare question in code that cannot wait, such as the status of a copy that differs from its pin.
 */
export function trackedFiles(folder: string, below = '.'): Map<string, boolean> {
  const listing = askGit(folder, ['ls-files', '-z', '--stage', '--', `:(literal)${below}`]);
  return new Map(
    listing.split('\0').flatMap((line) => {
      const [, mode, path] = indexEntry.exec(line) ?? [];
      return path ? [[path, mode === '100755'] as const] : [];
    }),
  );
}

/** Whether git has a switch such as `core.symlinks` set to this value in a folder. */
export function isGitSetting(folder: string, key: string, value: boolean): boolean {
  return askGit(folder, ['config', '--bool', key]).trim() === String(value);
}

/** What git prints; nothing if it fails or is absent. */
function askGit(folder: string, words: string[]): string {
  // By its path, since Windows would look in the folder first.
  const git = findProgram(process.env, 'git');
  if (!git) return '';
  // `list` seldom comes here, and would otherwise load the module each time.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const options = { cwd: folder, encoding: 'utf8', timeout: timeoutMs, maxBuffer: Infinity } as const;
  return spawnSync(git, ['-c', 'core.fsmonitor=false', ...words], options).stdout ?? '';
}
