import { ApiError } from '../../protocol/errors.ts';
import type { Flag, Queries } from '../database/database.ts';
import { findMember } from '../members/members.ts';
import { projectsOf } from '../members/project-roles.ts';

const mostInAProject = 100;

/** What schedules and triggers share: a run that the server starts for a member, their owner. */
export interface StandingOrder {
  id: string;
  projectId: string;
  userId: string;
  name: string;
  enabled: Flag;
  createdAt: string;
  /** `RunRequest`. */
  run: string;
}

/** Whoever changes an order takes it over, so nobody can steer runs that have another member's rights or skills. */
export function takesOver(change: { enabled?: boolean }): boolean {
  return Object.keys(change).length > 1 || change.enabled !== false;
}

/** Call it under the lock on the project's runs, or several may each take the last place. */
export async function requireRoom(db: Queries, table: 'schedules' | 'triggers', projectId: string): Promise<void> {
  const orders = await db.selectFrom(table).select('id').where('projectId', '=', projectId).execute();
  if (orders.length >= mostInAProject)
    throw new ApiError(409, 'too_many', `a project may have ${mostInAProject} ${table}`, { hint: 'delete one first' });
}

/** The member that a schedule or trigger acts for, if they may still run skills in its project. */
export async function requireOwner(db: Queries, { userId, projectId }: { userId: string; projectId: string }) {
  const owner = (await findMember(db, 'id', userId))!;
  const roles = owner.disabled ? [] : await projectsOf(db, owner, projectId);
  if (roles[0]?.role === 'operator') return owner;
  throw new ApiError(403, 'forbidden', 'its owner is no longer an operator of the project');
}
