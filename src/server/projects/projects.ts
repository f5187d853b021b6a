import type { Selectable } from 'kysely';
import { notFound } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import { projectSkillRoutes } from '../../protocol/project-skills.ts';
import { pathOf } from '../../protocol/route.ts';
import type { Queries } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';

export type ProjectRow = Selectable<Tables['projects']>;

export function findProject(db: Queries, id: string): Promise<ProjectRow | undefined> {
  return db.selectFrom('projects').selectAll().where('id', '=', id).executeTakeFirst();
}

export async function requireProject(db: Queries, id: string): Promise<ProjectRow> {
  const project = await findProject(db, id);
  if (!project) throw notFound('such project');
  return project;
}

/** The ids of the projects that a member may see, as a subquery. */
export function visibleProjects(db: Queries, { id, role }: Member) {
  const all = db.selectFrom('projects').select('id');
  const joined = db.selectFrom('projectMembers').select('projectId').where('userId', '=', id);
  return role === 'admin' ? all : all.where('id', 'in', joined);
}

export function webhookUrl(url: string, projectId: string): string {
  return url + pathOf(projectSkillRoutes.receiveWebhook, { params: { projectId } });
}
