import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readFolder } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { addWorktree, removeWorktree, worktreePath, type Worktree } from '../../git/worktree.ts';
import { projectScope } from '../../project/scope.ts';
import type { LocalRunner } from '../runner.ts';

/** Gives an action a worktree at a commit, and removes it after. Its branch has a name that nobody else would use. */
export async function withChangeWorktree<T>(
  runner: LocalRunner,
  repository: string,
  commit: string,
  action: (path: string) => Promise<T>,
): Promise<T> {
  const label = `skill-${randomUUID().slice(0, 8)}`;
  const worktree = { repository, path: worktreePath(repository, label), branch: `skillmoat-${label}` };
  const note = join(runner.folder, 'worktrees', `${label}.json`);
  writeAtomically(note, stateText(worktree));
  try {
    await addWorktree(runner.context, worktree, commit);
    return await action(worktree.path);
  } finally {
    await clear(runner, note, worktree);
  }
}

/** Removes those that a killed runner left. */
export async function clearLeftWorktrees(runner: LocalRunner): Promise<void> {
  const folder = join(runner.folder, 'worktrees');
  for (const { name } of readFolder(folder))
    if (name.endsWith('.json')) await clear(runner, join(folder, name), readStateFile<Worktree>(join(folder, name))!);
}

async function clear({ context }: LocalRunner, note: string, worktree: Worktree): Promise<void> {
  await removeWorktree(context, worktree);
  for (const path of [projectScope(context, worktree.path).stateFolder, note])
    rmSync(path, { recursive: true, force: true });
}
