import { setImmediate } from 'node:timers/promises';
import { agentById } from '../../agents/agents.ts';
import { adapterOf } from '../../agents/registry.ts';
import { readCatalog } from '../../catalog/catalog.ts';
import type { OfferedProfile } from '../profiles.ts';
import type { CommitSkill } from '../projects/commit-skills.ts';
import type { ProjectState } from '../projects/project-state.ts';
import type { Scanner } from '../projects/scan-thread.ts';

/**
 * The repository skills of which a run needs its own copy. A copy is what approves a script, and what lets the agent
 * load a skill that would make it ask. Any other that the agent finds in the worktree is left to the guard, which checks
 * it when it loads: a copy would cost time, and the agent would list that skill twice. A skill of the project also needs a
 * copy if the agent would load the profile's skill of that name in its place. `cwd` stands for the project.
 */
export async function skillsToMount(
  project: ProjectState,
  { context, runtime }: OfferedProfile,
  cwd: string,
  scan: Scanner,
): Promise<CommitSkill[]> {
  const own = adapterOf(runtime).userSkillsWin
    ? (await readCatalog({ ...context, cwd }, { agent: runtime })).skills
    : [];
  const hidden = new Set(own.flatMap(({ origin, name }) => (origin === 'user' ? name : [])));
  const { shared, projectFolder } = agentById(runtime)!;
  const mounted: CommitSkill[] = [];
  for (const skill of project.skills) {
    if (hidden.has(skill.name) && !skill.problem) mounted.push(skill);
    if (hidden.has(skill.name) || !skill.repositorySkill) continue;
    // Other runs' logs are being relayed meanwhile.
    await setImmediate();
    const { allowedTools, capabilities } = await scan.bundle(skill.bundle!);
    const isText = !allowedTools && !capabilities.some(({ kind }) => kind === 'script' || kind === 'autorun');
    const isFound = shared || skill.links.includes(`${projectFolder}/${skill.name}`);
    if (!isText || !isFound || project.borrowed.has(skill)) mounted.push(skill);
  }
  return mounted;
}
