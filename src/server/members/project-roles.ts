import { ApiError, notFound } from '../../protocol/errors.ts';
import type { Member, ProjectRole } from '../../protocol/members.ts';
import type { Queries } from '../database/database.ts';

type Person = Pick<Member, 'id' | 'role'>;

/** The projects in which a member has a role, or the one named. An admin is an operator of all. */
export async function projectsOf(db: Queries, member: Person, projectId?: string) {
  let projects = db
    .selectFrom('projects')
    .leftJoin('projectMembers', (join) => join.onRef('projectId', '=', 'projects.id').on('userId', '=', member.id))
    .select(['projects.id', 'projects.name', 'projectMembers.role']);
  if (member.role !== 'admin') projects = projects.where('projectMembers.role', 'is not', null);
  if (projectId !== undefined) projects = projects.where('projects.id', '=', projectId);
  const rows = await projects.orderBy('projects.name').execute();
  return rows.map((row) => ({ ...row, role: member.role === 'admin' ? 'operator' : row.role! }));
}

/** Only an admin learns whether a project exists; to anyone else a missing one is forbidden like the rest. */
export async function requireProjectRole(
  db: Queries,
  member: Person,
  projectId: string,
  least: ProjectRole,
): Promise<void> {
  const [project] = projectId.includes('\0') ? [] : await projectsOf(db, member, projectId);
  if (project?.role === 'operator' || project?.role === least) return;
  if (member.role === 'admin') throw notFound('such project');
  const who = least === 'viewer' ? 'a member' : 'an operator';
  throw new ApiError(403, 'forbidden', `only ${who} of the project may do this`, { hint: 'ask an admin for the role' });
}
