import { basename, dirname } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, realPath, statOf } from '../../files/read.ts';
import type { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';

const inGitFolder = /[\\/]\.git([\\/]|$)/;

/**
 * An agent's folder may be a link that the user made. One that came with a cloned repository could aim an install at any
 * folder on the machine, so it may lead only to a place in the project.
 */
export async function assertConfined(
  context: Context,
  placements: Placements,
  paths: readonly string[],
): Promise<void> {
  const written = new Set(paths.map((path) => dirname(path)));
  for (const [folder, real] of placements.redirections()) {
    if (written.has(real)) await assertOwnLinks(context, placements.scope, folder, real);
  }
}

/** Throws if a link that git tracks is what leads a path of the project to `real`, outside it. */
export async function assertOwnLinks(
  context: Context,
  { kind, root }: Scope,
  start: string,
  real = realPath(start),
): Promise<void> {
  if (kind === 'global' || (isInside(root, real) && !inGitFolder.test(real.slice(root.length)))) return;
  for (let path = start; isInside(root, path) && path !== root; path = dirname(path)) {
    if (!statOf(path)?.isSymbolicLink() || !(await isTracked(context, root, path))) continue;
    throw new SkillmoatError('unsafe_path', `${path} is a link in this repository that leads out of it, to ${real}`, {
      kind: 'refused',
      hint: 'replace the link or, if it is your own, take it out of git with `git rm --cached`',
    });
  }
}

/** Git is asked from the link's own folder, which may be in a submodule. If it will not say, that is no "no". */
async function isTracked({ env }: Context, root: string, link: string): Promise<boolean> {
  const cwd = realPath(dirname(link));
  if (!isInside(root, cwd)) return false;
  const { gitReason, localTimeoutMs, tryGit } = await import('../../git/git.ts');
  const { code, stderr } = await tryGit(['ls-files', '--error-unmatch', '--', basename(link)], {
    cwd,
    env,
    timeoutMs: localTimeoutMs,
  });
  if (code <= 1 || /not a git repository/.test(stderr)) return code === 0;
  throw new SkillmoatError(
    'unsafe_path',
    `${link} leads out of the project, and may have come with it: ${gitReason(stderr)}`,
    {
      kind: 'refused',
      hint: 'make `git status` work here, or replace the link with a folder',
    },
  );
}
