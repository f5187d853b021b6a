import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInside, readFolder, realPath } from '../files/read.ts';
import { git, tryGit, type GitOptions } from './git.ts';

type InWorktree = GitOptions & { cwd: string };

const rebuildableName =
  /^(node_modules|bower_components|__pycache__|\.?venv|\.(pytest|mypy|ruff)_cache|\.(tox|nox|gradle|next|nuxt|turbo|parcel-cache|eslintcache|DS_Store)|.*\.(pyc|tsbuildinfo))$/;
const submoduleEntry = /(?:^|\0)160000 \w+ \d\t([^\0]*)/g;

/**
 * The files and folders of a worktree that no commit or patch of it holds: ignored ones, and submodules that were
 * worked in. What a build or an install makes again is left out. Run it at the top.
 */
export async function unseenFiles(options: InWorktree): Promise<string[]> {
  const { cwd } = options;
  const [unseen, index] = await Promise.all([ignoredFiles(options), git(['ls-files', '-z', '--stage'], options)]);
  for (const [, path = ''] of index.matchAll(submoduleEntry)) {
    const folder = join(cwd, path);
    if (isInside(cwd, realPath(folder)) && (await wasWorkedIn({ ...options, cwd: folder, set: {} }))) unseen.push(path);
  }
  return unseen;
}

async function ignoredFiles(options: InWorktree): Promise<string[]> {
  const words = [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
    '--no-empty-directory',
  ];
  const listed = (await git(words, options)).split('\0').filter(Boolean);
  // Git lists a folder that holds only ignored files, and those files too.
  const innermost = listed.filter((path, at) => !(path.endsWith('/') && listed[at + 1]?.startsWith(path)));
  return innermost.map((path) => path.replace(/\/$/, '')).filter((path) => !isRebuildable(options.cwd, path));
}

function isRebuildable(root: string, path: string): boolean {
  return path.split('/').some((name) => rebuildableName.test(name)) || existsSync(join(root, path, 'CACHEDIR.TAG'));
}

async function wasWorkedIn(submodule: InWorktree): Promise<boolean> {
  if (!existsSync(join(submodule.cwd, '.git'))) return readFolder(submodule.cwd).length > 0;
  const { code, stdout } = await tryGit(['status', '--porcelain', '--untracked-files=normal'], submodule);
  return code !== 0 || stdout.length > 0 || (await unseenFiles(submodule)).length > 0;
}
