import { dirname } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { isInside, statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { Placements } from './placements.ts';

/**
 * An agent's folder may be a link that the user made. One that came with a cloned repository could aim an install at any
 * folder on the machine, so it may lead only to a place in the project.
 */
export async function assertConfined(
  context: Context,
  placements: Placements,
  paths: readonly string[],
): Promise<void> {
  const { kind, root } = placements.scope;
  if (kind === 'global') return;
  const written = new Set(paths.map((path) => dirname(path)));
  for (const [folder, real] of placements.redirections()) {
    if (!written.has(real) || (isInside(root, real) && !/[\\/]\.git([\\/]|$)/.test(real.slice(root.length)))) continue;
    for (let path = folder; isInside(root, path) && path !== root; path = dirname(path)) {
      if (!statOf(path)?.isSymbolicLink()) continue;
      const { tryGit } = await import('../git/git.ts');
      if ((await tryGit(['ls-files', '--error-unmatch', '--', path], { cwd: root, env: context.env })).code !== 0)
        continue;
      throw new SkillmoatError('unsafe_path', `${path} is a link in this repository that leads out of it, to ${real}`, {
        kind: 'refused',
        hint: 'replace it with a folder or, if it is your own, take it out of git with `git rm --cached`',
      });
    }
  }
}
