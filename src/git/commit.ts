import { stageChanges } from './changes.ts';
import { git, tryGit } from './git.ts';
import type { Checkout } from './worktree.ts';

/**
 * Commits every change under exactly this message, with no hook and no trailer. Returns the commit, or `undefined` if
 * nothing changed. `forced` paths are added even where git would ignore them.
 */
export async function commitAll(
  checkout: Checkout,
  message: string,
  forced: string[] = [],
): Promise<string | undefined> {
  await stageChanges(checkout, 'HEAD');
  if (forced.length > 0) await git(['--literal-pathspecs', 'add', '--force', '--', ...forced], checkout);
  if ((await tryGit(['diff', '--cached', '--quiet'], checkout)).code === 0) return undefined;
  const config = await missingIdentity(checkout);
  await git(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], { ...checkout, config, input: message });
  return git(['rev-parse', 'HEAD'], checkout);
}

/** Commits exactly this tree on a parent, signed if the user's settings say so. No ref moves. */
export async function commitTree(checkout: Checkout, tree: string, parent: string, message: string): Promise<string> {
  const [config, signing] = await Promise.all([
    missingIdentity(checkout),
    tryGit(['config', '--type=bool', 'commit.gpgSign'], checkout),
  ]);
  const sign = signing.stdout.toString().trim() === 'true' ? ['-S'] : [];
  return git(['commit-tree', ...sign, '-p', parent, '-m', message, tree], { ...checkout, config, timeoutMs: 120_000 });
}

/** Settings that name a committer, for a machine where git knows none. */
export async function missingIdentity(checkout: Checkout): Promise<string[]> {
  const known = (await tryGit(['var', 'GIT_COMMITTER_IDENT'], checkout)).code === 0;
  return known ? [] : ['user.name=Skillmoat', 'user.email=skillmoat@localhost'];
}
