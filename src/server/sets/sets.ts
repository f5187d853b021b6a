import type { Member } from '../../protocol/members.ts';
import type { SetTerms, SkillSet } from '../../protocol/sets.ts';
import type { Queries } from '../database/database.ts';
import { groupsOf } from './groups.ts';

const namesInOneQuery = 5000;

/** Every set, or the one named, as it stands for this member. An admin is in a project only where they have a role. */
export async function readSets(db: Queries, member: Pick<Member, 'id'>, name?: string): Promise<SkillSet[]> {
  const all = db.selectFrom('skillSets').selectAll().orderBy('name');
  const rows = await (name === undefined ? all : all.where('name', '=', name)).execute();
  if (rows.length === 0) return [];
  const sets = rows.map(({ terms, ...row }) => ({ ...row, ...(JSON.parse(terms) as SetTerms) }));

  const versions = await currentVersions(
    db,
    sets.flatMap(({ skills }) => skills),
  );
  const groups = new Set((await groupsOf(db, member.id).execute()).map((group) => group.name.toLowerCase()));
  const choices = await db.selectFrom('setChoices').select('name').where('userId', '=', member.id).execute();
  const projects = await db
    .selectFrom('projects')
    .leftJoin('projectMembers', (join) => join.onRef('projectId', '=', 'projects.id').on('userId', '=', member.id))
    .select(['projects.id', 'projects.name', 'projectMembers.role'])
    .orderBy('projects.name')
    .execute();

  return sets.map(({ projectIds, skills, ...set }) => {
    const own = projects.filter(({ id }) => projectIds.includes(id));
    const isOffered =
      set.everyone || own.some(({ role }) => role) || set.groups.some((group) => groups.has(group.toLowerCase()));
    return {
      ...set,
      skills: skills.map((skill) => ({ name: skill, version: versions.get(skill) ?? null })),
      projects: own.map(({ role: _role, ...project }) => project),
      isOffered,
      isTaken: isOffered && (set.required || choices.some((choice) => choice.name === set.name)),
    };
  });
}

export async function currentVersions(db: Queries, skills: string[]): Promise<Map<string, number | null>> {
  const names = [...new Set(skills)];
  const versions = new Map<string, number | null>();
  for (let start = 0; start < names.length; start += namesInOneQuery) {
    const some = names.slice(start, start + namesInOneQuery);
    const rows = await db.selectFrom('skills').select(['name', 'currentVersion']).where('name', 'in', some).execute();
    for (const { name, currentVersion } of rows) versions.set(name, currentVersion);
  }
  return versions;
}
