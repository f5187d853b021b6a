import { ApiError } from '../../protocol/errors.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { inRounds } from '../background.ts';
import { now } from '../clock.ts';
import type { Tables } from '../database/tables.ts';
import type { Services } from '../feature.ts';
import { findProject } from '../projects/projects.ts';
import { firstThatFit } from '../runners/first-that-fit.ts';
import { askRunner } from '../runners/relay.ts';
import { connectionOf } from '../runners/runners.ts';

const largestInventory = 4 * 1024 ** 2;

/** By project, so that a burst of pushes makes two fetches. */
const refreshers = new WeakMap<Services, Map<string, () => Promise<void>>>();

/** Stores what the runner now finds installed, or why it could not. It does nothing while the runner is offline. */
export function refreshInventory(services: Services, projectId: string): Promise<void> {
  const byProject = refreshers.get(services) ?? new Map<string, () => Promise<void>>();
  const refresh = byProject.get(projectId) ?? inRounds(() => readInventory(services, projectId));
  refreshers.set(services, byProject.set(projectId, refresh));
  return refresh();
}

export async function refreshRunnerProjects(services: Services, runnerId: string): Promise<void> {
  const projects = await services.db.selectFrom('projects').select('id').where('runnerId', '=', runnerId).execute();
  for (const { id } of projects) await refreshInventory(services, id);
}

async function readInventory(services: Services, projectId: string): Promise<void> {
  const { db } = services;
  const askedAt = now();
  const project = await findProject(db, projectId);
  const connection = project?.runnerId && (await connectionOf(db, project.runnerId));
  if (!connection) return;

  let found: Partial<Omit<Tables['inventories'], 'skills'>> & { skills?: string };
  try {
    const { path, base } = project;
    const {
      commit,
      skills,
      proposals = [],
      personas,
    } = await askRunner(services, connection, 'inventory', { project: { path, base } });
    const kept = firstThatFit(skills, largestInventory);
    const left = skills.length - kept.length;
    const problem = left ? `the list is too long to keep whole, so it lacks ${count(left, 'skill')}` : null;
    found = {
      refreshedAt: now(),
      commit: oneLine(commit, 64),
      skills: JSON.stringify(kept),
      proposals: JSON.stringify(proposals),
      personas: personas ? JSON.stringify(firstThatFit(personas, largestInventory)) : null,
      problem,
    };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === 'runner_offline') return;
    found = { problem: oneLine(error.message, 500) };
  }

  const current = await findProject(db, projectId);
  if (!current || (['runnerId', 'path', 'base'] as const).some((key) => current[key] !== project[key])) return;
  await db
    .insertInto('inventories')
    .values({ projectId, askedAt, ...found })
    .onConflict((conflict) =>
      conflict
        .column('projectId')
        .doUpdateSet({ askedAt, ...found })
        .where('inventories.askedAt', '<=', askedAt),
    )
    .execute();
}
