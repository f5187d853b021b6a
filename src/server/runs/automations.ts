import { isDeepStrictEqual } from 'node:util';
import { ApiError, staleChange } from '../../protocol/errors.ts';
import type { Queries } from '../database/database.ts';
import type { Automation } from '../database/tables.ts';
import { findMember } from '../members/members.ts';
import { projectsOf } from '../members/project-roles.ts';

const mostInAProject = 100;

const ownerGone = 'its owner is no longer an operator of the project';

/** Whoever changes more than its switch takes a schedule or trigger over, so nobody can steer runs that have another member's rights. */
export function takesOver(change: { enabled?: boolean }): boolean {
  return Object.keys(change).some((key) => key !== 'enabled');
}

/** Refuses a change that would replace a value which is no longer as its author read it. */
export function requireUnchanged(current: Record<string, unknown>, change: object, was: object = {}): void {
  for (const [key, value] of Object.entries(was))
    if (Object.hasOwn(change, key) && !isDeepStrictEqual(current[key], value)) throw staleChange(`its ${key}`);
}

/** Call it under the lock on the project's runs, or several may each take the last place. */
export async function requireRoom(db: Queries, table: 'schedules' | 'triggers', projectId: string): Promise<void> {
  const automations = await db.selectFrom(table).select('id').where('projectId', '=', projectId).execute();
  if (automations.length >= mostInAProject)
    throw new ApiError(409, 'too_many', `a project may have ${mostInAProject} ${table}`, { hint: 'delete one first' });
}

/** The member that a schedule or trigger acts for, if they may still run skills in its project. */
export async function requireOwner(db: Queries, automation: Pick<Automation, 'userId' | 'projectId'>) {
  const owner = await operatorOf(db, automation);
  if (owner) return owner;
  throw new ApiError(403, 'forbidden', ownerGone, { hint: 'edit it to make it yours' });
}

/** Why a schedule or trigger can start no run, even while it is switched on; `null` if it can. */
export async function problemOf(db: Queries, automation: Pick<Automation, 'userId' | 'projectId'>) {
  return (await operatorOf(db, automation)) ? null : ownerGone;
}

/** The member, if they are an operator of the project. */
export async function operatorOf(db: Queries, { userId, projectId }: Pick<Automation, 'userId' | 'projectId'>) {
  const member = (await findMember(db, 'id', userId))!;
  const roles = member.disabled ? [] : await projectsOf(db, member, projectId);
  return roles[0]?.role === 'operator' ? member : undefined;
}
