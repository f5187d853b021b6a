import type { PersonaSummary } from '../../protocol/personas.ts';
import type { Queries } from '../database/database.ts';
import type { Services } from '../feature.ts';
import type { ProjectRow } from '../projects/projects.ts';
import { projectSkills } from './combined.ts';

const outdated = "the project's runner is too old to run personas; upgrade Skillmoat on its machine";

/** A project's personas as they are for a member, whose account may have a skill that the runner did not find. */
export async function projectPersonas(services: Services, project: ProjectRow, userId: string) {
  const { combined, problem, refreshedAt } = await projectSkills(services, project, userId);
  const stored = await storedPersonas(services.db, project.id);
  const runnable = new Set<string | undefined>(combined.filter((skill) => skill.runnable).map(({ name }) => name));
  return {
    items: (stored ?? []).map((persona) => ({
      ...persona,
      errors: persona.errors.filter(({ skill }) => !runnable.has(skill)),
    })),
    problem: problem ?? (refreshedAt && !stored ? outdated : null),
  };
}

/** As the runner last read them, if it can. */
export async function storedPersonas(db: Queries, projectId: string): Promise<PersonaSummary[] | undefined> {
  const row = await db
    .selectFrom('inventories')
    .select('personas')
    .where('projectId', '=', projectId)
    .executeTakeFirst();
  return row?.personas ? (JSON.parse(row.personas) as PersonaSummary[]) : undefined;
}
