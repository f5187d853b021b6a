import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import type { HeadlessTask } from '../headless.ts';

/** Links a run's skills into a folder of the worktree that git ignores, for an agent that looks into groups of skills. */
export function mountGroup({ worktree, skills }: HeadlessTask, path: string): string {
  const group = groupIn(worktree, path);
  if (!group) throw new SkillmoatError('mount_failed', `the repository's ${dirname(path)} is a link that leaves it`);
  mkdirSync(group, { recursive: true });
  writeFileSync(join(group, '.gitignore'), '*\n', { flag: 'wx' });
  for (const { folder, mountedAs } of skills) if (mountedAs) symlinkSync(folder, join(group, mountedAs));
  return group;
}

export function unmountGroup(worktree: string, path: string): void {
  const group = groupIn(worktree, path);
  if (group) rmSync(group, { recursive: true, force: true });
}

function groupIn(worktree: string, path: string): string | undefined {
  const group = realPath(join(worktree, path));
  return isInside(worktree, group) ? group : undefined;
}
