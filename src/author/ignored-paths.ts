import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { realPath } from '../files/read.ts';
import { git, gitReason, tryGit } from '../git/git.ts';
import type { Context } from '../settings/context.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { groupBy } from '../text/order.ts';

/** For one of the skill folders, whether git ignores a path in it. */
export type IgnoredPaths = (folder: string) => Promise<(path: string) => boolean>;

/** So many folders fit one command line on Windows. */
const mostAtOnce = 100;

/** Asks git about these skills many at a time, and only when one of them is wanted. */
export function ignoredPaths(context: Context, folders: readonly string[]): IgnoredPaths {
  const places = folders.flatMap((folder) => {
    const real = realPath(folder);
    const root = repositoryOf(real);
    return root ? { folder, root, prefix: real === root ? '' : `${relative(root, real).replaceAll(sep, '/')}/` } : [];
  });
  const askers = new Map<string, () => ReturnType<IgnoredPaths>>();
  for (const [root, waiting] of groupBy(places, (place) => place.root)) {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, mostAtOnce);
      const prefixes = batch.map(({ prefix }) => prefix);
      let answer: ReturnType<typeof askGit> | undefined;
      for (const { folder, prefix } of batch) {
        askers.set(folder, async () => {
          const { ruled, ignored } = await (answer ??= askGit(context, root, prefixes));
          const isRuled = ruled.includes(prefix);
          return (path) => isRuled && ignored.has((prefix + path).normalize());
        });
      }
    }
  }
  return (folder) => askers.get(folder)?.() ?? Promise.resolve(() => false);
}

async function askGit({ env }: Context, cwd: string, prefixes: string[]) {
  const manifestOf = (prefix: string) => `./${prefix}${manifestName}`;
  const input = prefixes.map((prefix) => `${manifestOf(prefix)}\0`).join('');
  const { code, stdout, stderr } = await tryGit(['check-ignore', '-z', '--stdin'], { cwd, env, input });
  if (stderr.includes('not a git repository')) return { ruled: [], ignored: new Set<string>() };
  if (code > 1) throw new SkillmoatError('git_failed', `git check-ignore failed: ${gitReason(stderr)}`);

  // Where the whole skill is ignored, as build output is, the rules say nothing about its files.
  const whole = new Set(stdout.toString().split('\0'));
  const ruled = prefixes.filter((prefix) => !whole.has(manifestOf(prefix)));
  const words = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--'];
  const paths = ruled.map((prefix) => `:(literal)${prefix || '.'}`);
  const listed = paths.length > 0 ? await git([...words, ...paths], { cwd, env }) : '';
  // On macOS git spells an accent as one character, however the disk does.
  return {
    ruled,
    ignored: new Set(listed.normalize().split(/\/?\0/)),
  };
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}
