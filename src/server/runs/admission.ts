import { ApiError } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import type { RunnerSummary } from '../../protocol/runners.ts';
import { budgetsOver, requireBudget, type Spender } from '../budgets/budgets.ts';
import type { Queries } from '../database/database.ts';
import { findRunner } from '../runners/runners.ts';
import { requireEnforcingRunner } from '../settings/old-clients.ts';
import { operatorOf } from './automations.ts';
import { unfinishedRuns } from './queries.ts';
import type { StoredRequest } from './tables.ts';
import { requireDoable } from './tasks.ts';

type QueuedRun = Spender & { runnerId: string };

/** Refuses a member whose run could read the server's own secrets. */
export function requireTrusted({ name, adminsOnly }: RunnerSummary, member: Member): void {
  if (!adminsOnly || member.role === 'admin') return;
  throw new ApiError(
    403,
    'forbidden',
    `the runner ${name} shares a server's account and takes runs only from admins, since ${adminsOnly}`,
    {
      hint: 'ask an admin to make a code on the Runners page, run `skillmoat runner --url URL --code CODE` under another account or on another machine, and move the project there',
    },
  );
}

/** Why a run that has waited may no longer start, if it may not. */
export async function lateRefusal(db: Queries, run: QueuedRun, runId: string): Promise<string | undefined> {
  const member = await operatorOf(db, run);
  if (!member) return 'the member who started it is no longer an operator of the project';
  try {
    const runner = await findRunner(db, run.runnerId);
    if (runner) requireTrusted(runner, member);
    await requireEnforcingRunner(db, run.runnerId);
    const { request } = await db.selectFrom('runs').select('request').where('id', '=', runId).executeTakeFirstOrThrow();
    await requireDoable(db, run.runnerId, JSON.parse(request) as StoredRequest);
    await requireBudget(db, run);
    return undefined;
  } catch (error) {
    if (error instanceof ApiError) return error.message;
    throw error;
  }
}

/** A runner's own queue knows no budget, so a run that one could stop waits here until it can start at once. */
export async function mustWait(db: Queries, run: QueuedRun, places: number | undefined): Promise<boolean> {
  if (!places || !(await budgetsOver(db, run).where('action', '=', 'stop').executeTakeFirst())) return false;
  const handedOver = unfinishedRuns(db).where('runnerId', '=', run.runnerId).where('delivery', '!=', 'waiting');
  return (await handedOver.select('id').limit(places).execute()).length >= places;
}
