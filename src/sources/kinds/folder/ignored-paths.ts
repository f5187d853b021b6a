import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { SkillmoatError } from '../../../error.ts';
import { readText, realPath } from '../../../files/read.ts';
import { git, gitReason, tryGit } from '../../../git/git.ts';
import type { Context } from '../../../settings/context.ts';
import { manifestName } from '../../../skill/manifest/manifest.ts';
import { ignoreFileName, type OuterRules } from '../../../skill/outgoing.ts';
import { groupBy } from '../../../text/order.ts';

/**
 * What is ignored in one of the skill folders by rules from outside it. Git says which paths, where it can. Where it
 * ignores the whole skill, or there is no repository, `outer` has the rules themselves.
 */
export type IgnoredPaths = (folder: string) => Promise<{ isIgnored?: (path: string) => boolean; outer?: OuterRules[] }>;

/** So many folders fit one command line on Windows. */
const mostAtOnce = 100;

/** Asks git about these skills many at a time, and only when one of them is wanted. */
export function ignoredPaths(context: Context, folders: readonly string[]): IgnoredPaths {
  const places = folders.flatMap((folder) => {
    const real = realPath(folder);
    const root = gitRootAbove(real);
    return root ? { folder, root, prefix: real === root ? '' : `${relative(root, real).replaceAll(sep, '/')}/` } : [];
  });
  const askers = new Map<string, () => ReturnType<IgnoredPaths>>();
  for (const [root, waiting] of groupBy(places, (place) => place.root)) {
    let excludeRules: Promise<string[]> | undefined;
    while (waiting.length > 0) {
      const batch = waiting.splice(0, mostAtOnce);
      const prefixes = batch.map(({ prefix }) => prefix);
      let answer: ReturnType<typeof askGit> | undefined;
      for (const { folder, prefix } of batch) {
        askers.set(folder, async () => {
          const { ruled, ignored } = await (answer ??= askGit(context, root, prefixes));
          if (ruled.includes(prefix)) return { isIgnored: (path) => ignored.has((prefix + path).normalize()) };
          const excludes = await (excludeRules ??= excludeRulesOf(context, root));
          return { outer: [...excludes.map((text) => ({ prefix, text })), ...rulesAbove(realPath(folder), root)] };
        });
      }
    }
  }
  return (folder) => askers.get(folder)?.() ?? Promise.resolve({ outer: rulesAbove(realPath(folder), context.home) });
}

async function askGit({ env }: Context, cwd: string, prefixes: string[]) {
  const manifestOf = (prefix: string) => `./${prefix}${manifestName}`;
  const input = prefixes.map((prefix) => `${manifestOf(prefix)}\0`).join('');
  const { code, stdout, stderr } = await tryGit(['check-ignore', '-z', '--stdin'], { cwd, env, input });
  if (stderr.includes('not a git repository')) return { ruled: [], ignored: new Set<string>() };
  if (code > 1) throw new SkillmoatError('git_failed', `git check-ignore failed: ${gitReason(stderr)}`);

  // Of a skill that is ignored as a whole, git would list every file.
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

/** The user's and the repository's own lists, which apply from its root. */
async function excludeRulesOf({ env, home }: Context, cwd: string): Promise<string[]> {
  const ask = async (...words: string[]) => (await tryGit(words, { cwd, env })).stdout.toString().trim();
  const [users, own] = await Promise.all([
    ask('config', '--path', 'core.excludesFile'),
    ask('rev-parse', '--git-path', 'info/exclude'),
  ]);
  const byDefault = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'ignore');
  return [users || byDefault, own].flatMap((path) => (path && readText(resolve(cwd, path))) || []);
}

/** Each `.gitignore` above a folder, as far as `top` if that is on the way, the farthest first. */
function rulesAbove(folder: string, top: string, prefix = ''): OuterRules[] {
  const parent = dirname(folder);
  if (folder === top || parent === folder) return [];
  const here = { prefix: `${basename(folder)}/${prefix}`, text: readText(join(parent, ignoreFileName)) ?? '' };
  return [...rulesAbove(parent, top, here.prefix), ...(here.text ? [here] : [])];
}

export function gitRootAbove(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRootAbove(dirname(folder));
}
