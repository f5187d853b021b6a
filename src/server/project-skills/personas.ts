import { ApiError } from '../../protocol/errors.ts';
import { mostPersonas, type PersonaSummary } from '../../protocol/personas.ts';
import { closest } from '../../text/closest.ts';
import { oneLine } from '../../text/printable.ts';
import type { Queries } from '../database/database.ts';
import type { Services } from '../feature.ts';
import type { ProjectRow } from '../projects/projects.ts';
import { projectSkills } from './combined.ts';
import { refreshInventory } from './inventory.ts';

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

/**
 * Refuses a persona that the project's base branch is known to lack. It may just have been pushed, so the runner is
 * asked first: call this outside any transaction.
 */
export async function requirePersona(services: Services, projectId: string, slug: string | undefined): Promise<void> {
  const read = async () => (await storedPersonas(services.db, projectId))?.map((persona) => persona.slug);
  if (slug === undefined || (await read())?.includes(slug)) return;
  await refreshInventory(services, projectId);
  const slugs = await read();
  // A full list may have been cut short.
  if (!slugs || slugs.includes(slug) || slugs.length >= mostPersonas) return;
  const near = closest(slug, slugs);
  throw new ApiError(422, 'unknown_persona', `the project has no persona named ${oneLine(slug)}`, {
    hint: near
      ? `did you mean ${oneLine(near, 200)}?`
      : 'push it to the base branch, and see that the runner is online to read it',
  });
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
