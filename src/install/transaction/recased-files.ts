import { shortPath } from '../../files/short-path.ts';
import { gitReason, tryGit } from '../../git/git.ts';
import { isGitSetting } from '../../git/tracked-files.ts';
import { listInstalled } from '../../project/installed-files.ts';
import { isFolder } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { foldCase } from '../../skill/paths.ts';
import type { Swap } from './transaction.ts';

/** A copy in which a swap changes only the case of some names: each new name, under the old. */
export interface Recased {
  folder: string;
  names: Map<string, string>;
}

/** Call it before the swaps are made. */
export function recasedBy(swaps: readonly Swap[]): Recased[] {
  return swaps.flatMap(({ path: folder, put, occupied }) => {
    if (!put || put.link || !occupied || !isFolder(folder)) return [];
    const coming = new Map(put.files.map(({ path }) => [foldCase(path), path]));
    const renames = listInstalled(folder).map(({ path }) => [path, coming.get(foldCase(path)) ?? path] as const);
    const names = new Map(renames.filter(([from, to]) => from !== to));
    return names.size > 0 ? { folder, names } : [];
  });
}

/**
 * Stages those renames, and nothing of the files' content. On Windows and macOS git does not see them, so every other
 * clone would keep the old names and differ from the lock.
 */
export async function stageRenames(context: Context, { folder, names }: Recased): Promise<void> {
  if (!isGitSetting(folder, 'core.ignoreCase', true)) return;
  const options = { cwd: folder, env: context.env };
  const prefix = (await tryGit(['rev-parse', '--show-prefix'], options)).stdout.toString().replace(/\n$/, '');
  const { stdout } = await tryGit(['ls-files', '-z', '--stage'], options);
  const lines = stdout
    .toString()
    .split('\0')
    .flatMap((line) => {
      const [, mode, id, path = ''] = /^(\d+) (\w+) 0\t(.*)$/s.exec(line) ?? [];
      const name = names.get(path);
      return name ? [`0 ${id}\t${prefix}${path}\0`, `${mode} ${id}\t${prefix}${name}\0`] : [];
    });
  if (lines.length === 0) return;
  const { code, stderr } = await tryGit(['update-index', '-z', '--index-info'], { ...options, input: lines.join('') });
  const place = shortPath(context, folder);
  context.warn(
    code === 0
      ? `names in ${place} changed only in case, which git misses here, so their renaming is staged`
      : `names in ${place} changed only in case; rename them with \`git mv\` before you commit: ${gitReason(stderr)}`,
  );
}
