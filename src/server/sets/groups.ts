import { notFound } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import type { setRoutes } from '../../protocol/sets.ts';
import { groupBy, sortedUnique } from '../../text/order.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { underLock, type Queries } from '../database/database.ts';
import type { Feature } from '../feature.ts';
import { findMember } from '../members/members.ts';
import type { Store } from '../store.ts';

type GroupRoutes = Pick<typeof setRoutes, 'listGroups' | 'addToGroup' | 'removeFromGroup'>;

export function groupsOf(db: Queries, userId: string) {
  return db.selectFrom('groupMembers').select('name').where('userId', '=', userId);
}

/** Makes a member's groups from single sign-on those that the provider has just named. */
export function adoptGroups({ database }: Store, actor: Actor, member: Member, named: string[]): Promise<void> {
  return underLock(database, `groups/${member.id}`, async (tx) => {
    const rows = await groupsOf(tx, member.id).where('via', '=', 'sso').execute();
    const [before, after] = [sortedUnique(rows.map(({ name }) => name)), sortedUnique(named)];
    if (JSON.stringify(before) === JSON.stringify(after)) return;
    await tx.deleteFrom('groupMembers').where('userId', '=', member.id).where('via', '=', 'sso').execute();
    const memberships = after.map((name) => ({ name, userId: member.id, via: 'sso' as const }));
    if (memberships.length > 0) await tx.insertInto('groupMembers').values(memberships).execute();
    const edit = { before: { groups: before }, after: { groups: after } };
    await recordAudit(tx, actor, { action: 'group.sync', target: member.email, edit });
  });
}

export function groupHandlers({ db }: Store): Feature<GroupRoutes>['handlers'] {
  async function emailOf(tx: Queries, userId: string): Promise<string> {
    const member = await findMember(tx, 'id', userId);
    if (!member) throw notFound('such member');
    return member.email;
  }

  return {
    async listGroups() {
      const rows = await db
        .selectFrom('groupMembers')
        .innerJoin('users', 'users.id', 'userId')
        .select(['groupMembers.name as group', 'users.id', 'users.email as name', 'via'])
        .orderBy('groupMembers.name')
        .orderBy('users.email')
        .execute();
      const items = Array.from(
        groupBy(rows, ({ group }) => group),
        ([name, members]) => ({ name, members: members.map(({ group: _group, ...member }) => member) }),
      );
      return { items };
    },

    addToGroup: ({ actor, body: { group, userId } }) =>
      db.transaction().execute(async (tx) => {
        const member = await emailOf(tx, userId);
        const { numInsertedOrUpdatedRows: added } = await tx
          .insertInto('groupMembers')
          .values({ name: group, userId, via: 'admin' })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirst();
        if (added) await recordAudit(tx, actor, { action: 'group.add', target: group, details: { member } });
      }),

    removeFromGroup: ({ actor, query: { group, userId } }) =>
      db.transaction().execute(async (tx) => {
        const member = await emailOf(tx, userId);
        const { numDeletedRows: removed } = await tx
          .deleteFrom('groupMembers')
          .where((where) => where.and({ name: group, userId, via: 'admin' }))
          .executeTakeFirst();
        if (!removed) throw notFound('such member whom an admin put in this group');
        await recordAudit(tx, actor, { action: 'group.remove', target: group, details: { member } });
      }),
  };
}
