import { layerRefusingSource, type Policy } from '../../policy/policy.ts';
import { scriptKindOf } from '../../programs/table.ts';
import type { ExportedSkill } from '../../protocol/account.ts';
import type { InstalledSkill } from '../../protocol/link/skills.ts';
import type { CombinedSkill, ProjectSkills } from '../../protocol/project-skills.ts';
import { byteOrder, groupBy } from '../../text/order.ts';
import { exportSkills, keyOfMember } from '../account/export.ts';
import { newestOf } from '../account/queries.ts';
import { openFiles, openSummary } from '../account/sealed-skill.ts';
import type { Services } from '../feature.ts';
import type { ProjectRow } from '../projects/projects.ts';
import { findRunner } from '../runners/runners.ts';
import { forbidsRunning, teamPolicy } from '../settings/settings.ts';

type Candidate = Omit<CombinedSkill, 'shadows'>;

/** What is installed as last read, and the set that a member's runs get with a profile. */
export async function projectSkills(
  services: Services,
  project: ProjectRow,
  userId: string,
  wantedProfile?: string,
): Promise<ProjectSkills> {
  const { db } = services;
  const row = await db.selectFrom('inventories').selectAll().where('projectId', '=', project.id).executeTakeFirst();
  const { commit = null, refreshedAt = null, problem = null, skills = '[]' } = row ?? {};
  const installed = JSON.parse(skills) as InstalledSkill[];
  const profile = wantedProfile ?? project.defaultProfile ?? (await findRunner(db, project.runnerId))?.defaultProfile;
  const loaded = installed.filter((skill) => skill.group === 'project' || skill.profile === profile);
  const only = (keep: (skill: InstalledSkill) => boolean) => loaded.filter(keep).map(toCandidate);

  const policy = await teamPolicy(db);
  const strongestFirst = [
    ...only((skill) => skill.repositorySkill),
    ...only((skill) => skill.group === 'project' && !skill.repositorySkill && !skill.problem),
    ...(await accountSkills(services, userId)).filter(({ name }) => isProvided(policy, name)),
    ...only((skill) => skill.group === 'project' && skill.problem !== null),
    ...only((skill) => skill.group === 'profile'),
    ...only((skill) => skill.group === 'plugin'),
  ];
  const combined = [...groupBy(strongestFirst, ({ name }) => name).values()].map(([skill, ...hidden]) => ({
    ...skill,
    runnable: skill.runnable && !forbidsRunning(policy, skill.name),
    shadows: [...new Set(hidden.map(({ from }) => from))].filter((from) => from !== skill.from),
  }));
  const proposals = JSON.parse(row?.proposals ?? '[]') as ProjectSkills['proposals'];
  return {
    commit,
    refreshedAt,
    problem,
    proposals,
    installed,
    combined: combined.sort((a, b) => byteOrder(a.name, b.name)),
  };
}

/** The account skills that a runner is given for a member's run. */
export async function* skillsForRun(services: Services, userId: string): AsyncGenerator<ExportedSkill> {
  const policy = await teamPolicy(services.db);
  for await (const skill of exportSkills(services, userId)) if (isProvided(policy, skill.name)) yield skill;
}

function isProvided(policy: Policy, name: string): boolean {
  return !layerRefusingSource(policy, [`account:${name}`]) && !forbidsRunning(policy, name);
}

function toCandidate({ name, description, runnable, argumentHint, scripts, needs, group }: InstalledSkill): Candidate {
  return { name, description, runnable, argumentHint, scripts, needs, from: group };
}

async function accountSkills(services: Services, userId: string): Promise<Candidate[]> {
  const key = await keyOfMember(services, userId);
  return (await newestOf(services.db, userId).select('files').execute()).map((row) => ({
    name: row.name,
    description: openSummary(key, row).description,
    runnable: true,
    argumentHint: null,
    // Account skills are not scanned until a runner has them, so their scripts are told by name and mode.
    scripts: openFiles(key, row).flatMap(({ path, executable }) => (executable || scriptKindOf(path) ? [path] : [])),
    from: 'account',
  }));
}
