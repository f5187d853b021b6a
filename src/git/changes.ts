import { git, tryGit, type GitOptions } from './git.ts';

/** Stages all that differs from a commit. Run it at the top of the worktree. */
export async function stageChanges(options: GitOptions, base: string): Promise<void> {
  await git(['add', '--all'], options);
  await unstageUntouched(options, await git(['diff-index', '--cached', '--raw', '-z', base, '--'], options));
}

/** Takes back the files of a raw diff that only seem changed. Resolves to whether there were any. */
export async function unstageUntouched(options: GitOptions, rawDiff: string): Promise<boolean> {
  const untouched = await untouchedAmong(options, rawDiff);
  const input = untouched.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join('');
  if (input) await git(['update-index', '-z', '--index-info'], { ...options, input });
  return input !== '';
}

/** Whether a worktree holds anything that is not committed or ignored. Run it at the top. */
export async function hasChanges(options: GitOptions): Promise<boolean> {
  const status = await git(['status', '--porcelain', '-z', '--untracked-files=normal'], options);
  if (!status) return false;
  const untouched = await untouchedAmong(options, await git(['diff-files', '--raw', '-z'], options));
  const apparent = new Set(untouched.map(({ path }) => ` M ${path}`));
  return status.split('\0').some((entry) => entry && !apparent.has(entry));
}

/**
 * The files of a raw diff that are byte for byte as they were committed. Git calls one modified in a fresh checkout if
 * `.gitattributes` came later and would now change its line ends.
 */
async function untouchedAmong(options: GitOptions, rawDiff: string) {
  const modified = Array.from(rawDiff.matchAll(/:(\d+) (\d+) (\w+) \w+ (\w+)\0([^\0]*)\0/g))
    .filter(([, before, after, , kind]) => kind === 'M' && before === after && before!.startsWith('100'))
    .map(([, mode, , id, , path = '']) => ({ mode, id, path }))
    // The others cannot be given a line each.
    .filter(({ path }) => !/^"|[\r\n\ufffd]/.test(path));
  if (modified.length === 0) return [];
  const input = modified.map(({ path }) => `${path}\n`).join('');
  const { stdout } = await tryGit(['hash-object', '--no-filters', '--stdin-paths'], { ...options, input });
  const ids = stdout.toString().split('\n');
  return modified.filter(({ id }, index) => id === ids[index]);
}
