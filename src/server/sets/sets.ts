import type { Member } from '../../protocol/members.ts';
import type { SetSkill, SetTerms, SkillSet } from '../../protocol/sets.ts';
import type { Queries } from '../database/database.ts';
import { currentSkills } from '../directory/listings.ts';
import { needsOf } from '../directory/provenance.ts';
import { groupsOf } from './groups.ts';

const namesInOneQuery = 5000;

/** Every set, or the one named, as it stands for this member. An admin is in a project only where they have a role. */
export async function readSets(db: Queries, member: Pick<Member, 'id'>, name?: string): Promise<SkillSet[]> {
  const all = db.selectFrom('skillSets').selectAll().orderBy('name');
  const rows = await (name === undefined ? all : all.where('name', '=', name)).execute();
  if (rows.length === 0) return [];
  const sets = rows.map(({ terms, ...row }) => ({ ...row, ...(JSON.parse(terms) as SetTerms) }));

  const versions = await versionsWithNeeds(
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
      skills: skills.map((skill) => versions.get(skill)!),
      needed: neededBy(skills, versions),
      projects: own.map(({ role: _role, ...project }) => project),
      isOffered,
      isTaken: isOffered && (set.required || choices.some((choice) => choice.name === set.name)),
    };
  });
}

/** One for each name, whether or not the directory has it. */
export async function currentVersions(db: Queries, skills: string[]): Promise<Map<string, SetSkill>> {
  const names = [...new Set(skills)];
  const versions = new Map(names.map((name): [string, SetSkill] => [name, { name, version: null, needs: [] }]));
  for (let start = 0; start < names.length; start += namesInOneQuery) {
    const rows = await currentSkills(db)
      .select(['v.name', 'v.version', 'v.needs'])
      .where('skills.name', 'in', names.slice(start, start + namesInOneQuery))
      .execute();
    for (const row of rows) versions.set(row.name, { ...row, needs: needsOf(row) });
  }
  return versions;
}

async function versionsWithNeeds(db: Queries, skills: string[]): Promise<Map<string, SetSkill>> {
  const versions = new Map<string, SetSkill>();
  for (let unread = skills; unread.length > 0;) {
    const read = [...(await currentVersions(db, unread)).values()];
    for (const skill of read) versions.set(skill.name, skill);
    unread = read.flatMap(({ needs }) => needs.filter((name) => !versions.has(name)));
  }
  return versions;
}

function neededBy(skills: string[], versions: ReadonlyMap<string, SetSkill>): SetSkill[] {
  const reached = new Set(skills);
  const chosen = reached.size;
  for (const name of reached) for (const needed of versions.get(name)!.needs) reached.add(needed);
  return [...reached].slice(chosen).map((name) => versions.get(name)!);
}
