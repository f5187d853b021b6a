import type { PermissionMode } from '../../protocol/run.ts';
import { mountGroup, unmountGroup } from '../formats/mounted-group.ts';
import type { HeadlessCommand } from '../headless.ts';
import { skillLink } from './invoked-skill.ts';
import { codexStream } from './stream.ts';

const runGroup = '.codex/skills/skillmoat-run';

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
    const { skills } = task;
    mountGroup(task, runGroup);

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
  unmount: (worktree) => unmountGroup(worktree, runGroup),
  readStream: codexStream,
};
