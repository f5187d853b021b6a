import { randomUUID } from 'node:crypto';
import type { budgetRoutes } from '../../protocol/budgets.ts';
import { notFound } from '../../protocol/errors.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import type { Queries, Transaction } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { requireMember } from '../members/members.ts';
import { requireProject, visibleProjects } from '../projects/projects.ts';
import { raiseAlertsOf, raiseAlerts, thresholdsReached, stopQueuedRunsOf } from './alerts.ts';
import { allBudgets, budgetsOver, budgetName, toBudget } from './budgets.ts';

export function budgetFeature(services: Services): Feature<typeof budgetRoutes> {
  const { db } = services;
  async function show(id: string) {
    const row = await findBudget(db, id);
    await raiseAlertsOf(db, row);
    await stopQueuedRunsOf(services, row);
    return toBudget(db, row);
  }

  return {
    handlers: {
      async listBudgets({ caller, query: { projectId, ...paging } }) {
        let budgets = projectId ? budgetsOver(db, { projectId, userId: caller.id }) : allBudgets(db);
        if (caller.role !== 'admin')
          budgets = budgets.where((is) =>
            is('userId', '=', caller.id).or('projectId', 'in', visibleProjects(db, caller)),
          );
        const oldestFirst = { by: { 'budgets.createdAt': 'text', 'budgets.id': 'text' } } as const;
        const { items, next } = await readPage(budgets, paging, oldestFirst, (row) => row);
        return { items: await Promise.all(items.map((row) => toBudget(db, row))), next };
      },

      async createBudget({ actor, body }) {
        const id = randomUUID();
        await db.transaction().execute(async (tx) => {
          if (body.projectId) await requireProject(tx, body.projectId);
          else await requireMember(tx, body.userId!);
          await tx
            .insertInto('budgets')
            .values({ id, ...body, createdAt: now() })
            .execute();
          await audit(tx, actor, 'create', id, body);
        });
        return show(id);
      },

      async updateBudget({ actor, params: { budgetId: id }, body }) {
        await db.transaction().execute(async (tx) => {
          await audit(tx, actor, 'update', id, body);
          await tx
            .updateTable('budgets')
            .set({ id, ...body })
            .where('id', '=', id)
            .execute();
          // A raised limit alerts again when spending reaches its new thresholds.
          const reached = thresholdsReached(await toBudget(tx, await findBudget(tx, id)));
          const alerts = tx.deleteFrom('budgetAlerts').where('budgetId', '=', id);
          await alerts.where('percent', '>', Math.max(0, ...reached)).execute();
        });
        return show(id);
      },

      deleteBudget: ({ actor, params: { budgetId: id } }) =>
        db.transaction().execute(async (tx) => {
          await audit(tx, actor, 'delete', id);
          await tx.deleteFrom('budgets').where('id', '=', id).execute();
        }),
    },
    // For an alert whose replica stopped just after it had stored the cost.
    chores: [{ name: 'raise budget alerts', everyMs: 5 * minute, run: () => raiseAlerts(db) }],
  };
}

function findBudget(db: Queries, id: string) {
  return allBudgets(db)
    .where('budgets.id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('such budget'));
}

async function audit(tx: Transaction, actor: Actor, verb: string, id: string, details?: Record<string, unknown>) {
  const row = await findBudget(tx, id);
  const projectId = row.projectId ?? undefined;
  const edit = verb === 'update' ? { before: row, after: { ...row, ...details } } : undefined;
  await recordAudit(tx, actor, { action: `budget.${verb}`, target: budgetName(row), projectId, details, edit });
}
