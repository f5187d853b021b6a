import { setImmediate } from 'node:timers/promises';
import type { RuntimeId } from '../../protocol/run.ts';
import type { CommitSkill } from '../projects/commit-skills.ts';
import type { ProjectState } from '../projects/project-state.ts';
import type { Scanner } from '../projects/scan-thread.ts';

/**
 * The repository skills of which a run needs its own copy. A copy is what approves a script, and what lets the agent
 * load a skill that would make it ask. Any other that the agent finds in the worktree is left to the guard, which checks
 * it when it loads: a copy would cost time, and the agent would list that skill twice.
 */
export async function skillsToMount(project: ProjectState, runtime: RuntimeId, scan: Scanner): Promise<CommitSkill[]> {
  const mounted: CommitSkill[] = [];
  for (const skill of project.skills) {
    if (!skill.repositorySkill) continue;
    // Other runs' logs are being relayed meanwhile.
    await setImmediate();
    const { allowedTools, capabilities } = await scan.bundle(skill.bundle!);
    const isText = !allowedTools && !capabilities.some(({ kind }) => kind === 'script' || kind === 'autorun');
    const isFound = runtime === 'codex' || skill.links.includes(`.claude/skills/${skill.name}`);
    if (!isText || !isFound || project.borrowed.has(skill)) mounted.push(skill);
  }
  return mounted;
}
