import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import type { PermissionMode } from '../../protocol/run.ts';
import type { HeadlessCommand, TaskSkill } from '../headless.ts';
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
    if (invoked) return { args, prompt: `${loading(invoked)} ${task.arguments}`.trimEnd() };
    const refer = (skill: TaskSkill) =>
      skill.via === 'mentioned' ? loading(skill) : `${skill.name}, by reading ${skill.folder}/SKILL.md`;
    return { args, prompt: `${task.briefing(refer)}\n\nYour task:\n\n${task.arguments}` };
  },
  unmount(worktree) {
    const group = groupIn(worktree);
    if (group) rmSync(group, { recursive: true, force: true });
  },
  readStream: codexStream,
};

/** With its path, since a bare `$name` loads nothing where the repository has a skill of the same name. */
function loading({ name, folder }: TaskSkill): string {
  const path = `${folder}/SKILL.md`;
  // Codex ends a link at its first `)`, and then loads nothing.
  return path.includes(')') ? `Read and follow the skill ${name}, in \`${path}\`.` : `[$${name}](${path})`;
}

function groupIn(worktree: string): string | undefined {
  const group = realPath(join(worktree, '.codex/skills/skillmoat-run'));
  return isInside(worktree, group) ? group : undefined;
}
