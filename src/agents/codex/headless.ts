import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import type { PermissionMode } from '../../protocol/run.ts';
import type { HeadlessCommand } from '../headless.ts';
import { skillLink } from './invoked-skill.ts';
import { codexStream } from './stream.ts';

/** Codex has sandboxes where Claude Code has modes. In a mode that would ask, nobody can say yes. */
const sandboxes: Record<PermissionMode, string> = {
  plan: 'read-only',
  dontAsk: 'read-only',
  manual: 'read-only',
  acceptEdits: 'workspace-write',
  auto: 'workspace-write',
  bypassPermissions: 'danger-full-access',
};

export const codexCommand: HeadlessCommand = {
  async prepare(task) {
    const { worktree, skills } = task;
    const group = groupIn(worktree);
    if (!group) throw new SkillmoatError('mount_failed', "the repository's .codex/skills is a link that leaves it");
    mkdirSync(group, { recursive: true });
    writeFileSync(join(group, '.gitignore'), '*\n', { flag: 'wx' });
    for (const { folder, mountedAs } of skills) if (mountedAs) symlinkSync(folder, join(group, mountedAs));

    const args = ['exec', '--json', `--sandbox=${sandboxes[task.permissionMode]}`];
    if (task.model) args.push(`--model=${task.model}`);
    args.push(...task.profileArgs, ...task.guardArgs);
    const invoked = skills.find(({ via }) => via === 'invoked');
    const briefing = task.briefing(({ name, folder }) => `${name}, by reading ${folder}/SKILL.md`);
    const link = invoked && skillLink(invoked);
    const request = link
      ? `${link} ${task.arguments}`
      : invoked
        ? task.invokedText()
        : `Your task:\n\n${task.arguments}`;
    return { args, prompt: `${briefing}\n\n${request}`.trim() };
  },
  unmount(worktree) {
    const group = groupIn(worktree);
    if (group) rmSync(group, { recursive: true, force: true });
  },
  readStream: codexStream,
};

function groupIn(worktree: string): string | undefined {
  const group = realPath(join(worktree, '.codex/skills/skillmoat-run'));
  return isInside(worktree, group) ? group : undefined;
}
