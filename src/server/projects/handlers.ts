import { randomUUID } from 'node:crypto';
import { ApiError, notFound } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import type { Project, projectRoutes } from '../../protocol/projects.ts';
import { isAbove } from '../../protocol/run.ts';
import type { RunnerSummary } from '../../protocol/runners.ts';
import { oneLine } from '../../text/printable.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import { type Transaction, underLock } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { projectsOf } from '../members/project-roles.ts';
import { refreshInventory } from '../project-skills/inventory.ts';
import { askRunner, badAnswer } from '../runners/relay.ts';
import { findRunner, requireConnection, requireOffered, toRunnerSummary } from '../runners/runners.ts';
import { keepSpending } from '../runs/past-spending.ts';
import { unfinishedRuns } from '../runs/queries.ts';
import { requireProject, visibleProjects, webhookUrl, type ProjectRow } from './projects.ts';

export function projectFeature(services: Services): Feature<typeof projectRoutes> {
  const { db, database, background, url } = services;

  async function toProjects(caller: Member, rows: ProjectRow[]): Promise<Project[]> {
    const ids = ['', ...rows.map(({ runnerId }) => runnerId ?? '')];
    const runners = await db.selectFrom('runners').selectAll().where('id', 'in', ids).execute();
    const summaries = new Map(runners.map((runner) => [runner.id, toRunnerSummary(runner)]));
    const only = rows.length === 1 ? rows[0]!.id : undefined;
    const roles = new Map((await projectsOf(db, caller, only)).map(({ id, role }) => [id, role]));
    return rows.map(({ runnerId, webhookSecret, ...project }) => ({
      ...project,
      role: roles.get(project.id) ?? 'viewer',
      runner: summaries.get(runnerId ?? '') ?? null,
      webhookUrl: webhookSecret && webhookUrl(url, project.id),
    }));
  }
  const show = async (caller: Member, id: string) => (await toProjects(caller, [await requireProject(db, id)]))[0]!;

  async function requireRunner(id: string): Promise<RunnerSummary> {
    const runner = await findRunner(db, id);
    if (!runner) throw notFound('such runner');
    return runner;
  }

  async function locate(runnerId: string | null, place: { path: string; base?: string }) {
    const found = await askRunner(services, await requireConnection(db, runnerId), 'checkProject', place);
    if (`${found.path}${found.base}`.includes('\0')) throw badAnswer('checkProject');
    return { ...found, github: found.github && oneLine(found.github, 200) };
  }

  async function claimName(tx: Transaction, id: string, name: string): Promise<void> {
    await database.lock(tx, 'project names');
    const others = tx.selectFrom('projects').select('id').where('name', '=', name).where('id', '!=', id);
    if (await others.executeTakeFirst()) throw new ApiError(409, 'name_taken', `a project is named ${name} already`);
  }

  return {
    handlers: {
      async listProjects({ caller, query }) {
        const projects = db.selectFrom('projects').selectAll().where('id', 'in', visibleProjects(db, caller));
        const { items, next } = await readPage(projects, query, { by: { name: 'text' } }, (row) => row);
        return { items: await toProjects(caller, items), next };
      },

      getProject: ({ caller, params }) => show(caller, params.projectId),

      async createProject({ caller, actor, body }) {
        const { name, runnerId, path, base, defaultProfile } = body;
        const runner = await requireRunner(runnerId);
        const ceiling = runner.maxPermissionMode ?? 'acceptEdits';
        const { permissionMode = isAbove('acceptEdits', ceiling) ? ceiling : 'acceptEdits' } = body;
        requireOffered(runner, { profile: defaultProfile, permissionMode });
        const details = {
          runnerId,
          ...(await locate(runnerId, { path, base: base ?? undefined })),
          defaultProfile,
          permissionMode,
        };
        const id = randomUUID();
        await db.transaction().execute(async (tx) => {
          await claimName(tx, id, name);
          await tx
            .insertInto('projects')
            .values({ id, name, ...details, createdAt: now() })
            .execute();
          await recordAudit(tx, actor, { action: 'project.create', target: name, projectId: id, details });
        });
        background.start('reading skills', refreshInventory(services, id));
        return show(caller, id);
      },

      async updateProject({ caller, actor, params: { projectId }, body }) {
        const before = await requireProject(db, projectId);
        const { name, runnerId, path, base, defaultProfile, permissionMode } = { ...before, ...body };
        const isMoved = runnerId !== before.runnerId || path !== before.path || base !== before.base;
        if (runnerId !== null) {
          const changed = runnerId === before.runnerId ? body : { defaultProfile, permissionMode };
          requireOffered(await requireRunner(runnerId), { ...changed, profile: changed.defaultProfile });
        }
        const details = {
          ...body,
          base: body.base ?? undefined,
          ...(isMoved && (await locate(runnerId, { path, base: base || undefined }))),
        };
        await db.transaction().execute(async (tx) => {
          await claimName(tx, projectId, name);
          await tx
            .updateTable('projects')
            // A body may be empty. Setting the id to itself would make SQLite read every run that refers to it.
            .set({ createdAt: before.createdAt, ...details })
            .where('id', '=', projectId)
            .execute();
          if (isMoved) await tx.deleteFrom('inventories').where('projectId', '=', projectId).execute();
          const edit = { before: auditedTerms(before), after: auditedTerms(await requireProject(tx, projectId)) };
          await recordAudit(tx, actor, { action: 'project.update', target: name, projectId, details, edit });
        });
        if (isMoved) background.start('reading skills', refreshInventory(services, projectId));
        return show(caller, projectId);
      },

      deleteProject: ({ actor, params: { projectId } }) =>
        underLock(database, `runs/${projectId}`, async (tx) => {
          const { name } = await requireProject(tx, projectId);
          if (await unfinishedRuns(tx).select('id').where('projectId', '=', projectId).limit(1).executeTakeFirst())
            throw new ApiError(409, 'runs_unfinished', `${name} has unfinished runs`, { hint: 'cancel them first' });
          await keepSpending(tx, projectId);
          await tx.deleteFrom('projects').where('id', '=', projectId).execute();
          await recordAudit(tx, actor, { action: 'project.delete', target: name, projectId });
        }),
    },
  };
}

function auditedTerms({ name, runnerId, path, base, defaultProfile, permissionMode }: ProjectRow) {
  return { name, runnerId, path, base, defaultProfile, permissionMode };
}
