import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { PermissionMode } from '../../protocol/run.ts';

import type { PlannedSkill } from '../plan/admit-skills.ts';
import type { Plan } from '../plan/plan.ts';
import { briefing } from './briefing.ts';
import { codexListener } from './codex-events.ts';
import type { Runtime } from './runtime.ts';

/** Codex has sandboxes where Claude Code has modes. In a mode that would ask, nobody can say yes. */
const sandboxes: Record<PermissionMode, string> = {
  plan: 'read-only',
  dontAsk: 'read-only',
  manual: 'read-only',
  acceptEdits: 'workspace-write',
  auto: 'workspace-write',
  bypassPermissions: 'danger-full-access',
};

export const codex: Runtime = {
  prepare({ plan, permittedCommands }) {
    const { record, skills } = plan;
    const group = groupIn(plan.worktree);
    if (!group) throw new SkillmoatError('mount_failed', "the repository's .codex/skills is a link that leaves it");
    mkdirSync(group, { recursive: true });
    writeFileSync(join(group, '.gitignore'), '*\n', { flag: 'wx' });
    for (const { folder, mountedAs } of skills) if (mountedAs) symlinkSync(folder, join(group, mountedAs));

    // Our sandbox cannot be made inside Codex's, so for an approved script it takes the place of Codex's.
    const sandbox = sandboxes[record.permissionMode];
    const rules = permittedCommands
      .filter(({ sandboxed }) => sandboxed && sandbox === 'workspace-write')
      .map(({ words }) => `prefix_rule(pattern = ${JSON.stringify(words)}, decision = "allow")\n`);
    if (rules.length > 0) writeAtomically(rulesPath(plan), rules.join(''), { durable: false });

    const args = ['exec', '--json', `--sandbox=${sandbox}`];
    if (record.model) args.push(`--model=${record.model}`);
    const invoked = skills.find(({ via }) => via === 'invoked');
    if (invoked) return { args, prompt: `${loading(invoked)} ${record.arguments}`.trimEnd() };
    const refer = (skill: PlannedSkill) =>
      skill.via === 'mentioned' ? loading(skill) : `${skill.name}, by reading ${skill.folder}/SKILL.md`;
    return { args, prompt: `${briefing(plan, refer)}\n\nYour task:\n\n${record.arguments}` };
  },
  unmount(plan) {
    for (const path of [groupIn(plan.worktree), rulesPath(plan)])
      if (path) rmSync(path, { recursive: true, force: true });
  },
  listen: (plan) => codexListener(plan.agentHome, plan.prices, plan.record.model ?? undefined),
};

/** Codex takes rules only from files. These name the run's own launcher, so they mean nothing to another process. */
function rulesPath({ agentHome, record }: Plan): string {
  return join(agentHome, 'rules', `skillmoat-run-${record.id}.rules`);
}

/** With its path, since a bare `$name` loads nothing where the repository has a skill of the same name. */
function loading({ name, folder }: PlannedSkill): string {
  return `[$${name}](${folder}/SKILL.md)`;
}

function groupIn(worktree: string): string | undefined {
  const group = realPath(join(worktree, '.codex/skills/skillmoat-run'));
  return isInside(worktree, group) ? group : undefined;
}
