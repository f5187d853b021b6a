import { SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { originRepository } from '../../git/github-repository.ts';
import { defaultBase, fetchBase, repositoryRoot } from '../../git/worktree.ts';
import type { CommandInput, CommandResult } from '../../protocol/link/commands.ts';
import { allowedFolder } from '../policy.ts';
import type { LocalRunner } from '../runner.ts';

export async function checkProject(
  runner: LocalRunner,
  input: CommandInput<'checkProject'>,
): Promise<CommandResult<'checkProject'>> {
  const { context } = runner;
  const path = await allowedRepository(runner, input.path);
  const base = input.base ?? (await defaultBase(context, path));
  await fetchBase(context, path, base);
  const github = (await originRepository({ cwd: path, env: context.env }))?.replace(/^[^/]*\//, '') ?? null;
  return { path, base, github };
}

/** The root of the checkout that holds a path. Both must be in the runner's folders. */
export async function allowedRepository(runner: LocalRunner, path: string): Promise<string> {
  const cwd = allowedFolder(runner, path);
  if (!statOf(cwd)?.isDirectory())
    throw new SkillmoatError('no_repository', `there is no folder ${path} on the runner`, {
      kind: 'usage',
      hint: 'clone the repository there first',
    });
  return allowedFolder(runner, await repositoryRoot({ cwd, env: runner.context.env }));
}
