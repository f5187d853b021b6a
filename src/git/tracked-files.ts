import { findProgram } from '../files/find-program.ts';

const timeoutMs = 10_000;
const indexEntry = /^(\d+) \w+ \d\t(.*)$/s;

/**
 * The files below a folder that git tracks, each with whether git has it as executable. None outside a repository.
 * It is for a rare question in code that cannot wait, such as the status of a copy that differs from its pin.
 */
export function trackedFiles(folder: string, below = '.'): Map<string, boolean> {
  // By its path, since Windows would look in the folder first.
  const git = findProgram(process.env, 'git');
  if (!git) return new Map();
  const words = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--stage', '--', `:(literal)${below}`];
  // `list` seldom comes here, and would otherwise load the module each time.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync(git, words, { cwd: folder, encoding: 'utf8', timeout: timeoutMs, maxBuffer: Infinity });
  return new Map(
    (stdout ?? '').split('\0').flatMap((line) => {
      const [, mode, path] = indexEntry.exec(line) ?? [];
      return path ? [[path, mode === '100755'] as const] : [];
    }),
  );
}
