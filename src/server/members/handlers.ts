import { ApiError, notFound } from '../../protocol/errors.ts';
import type { Invitation, memberRoutes } from '../../protocol/members.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Transaction } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { requireProject } from '../projects/projects.ts';
import { changeTeam, findMember, hasAdmin, requireMember, toMember } from './members.ts';
import { createLink, openLinks, type OneUseLink } from './one-use-links.ts';

export function memberFeature(services: Services): Feature<typeof memberRoutes> {
  const { db, url } = services;
  return {
    handlers: {
      listMembers: ({ query }) =>
        readPage(db.selectFrom('users').selectAll(), query, { by: { email: 'text' } }, toMember),

      updateMember: ({ actor, params, body }) =>
        changeTeam(services, async (tx) => {
          const member = { ...(await requireMember(tx, params.userId)), ...body };
          const { id, email, role, disabled } = member;
          await tx
            .updateTable('users')
            .set({ role, disabled: disabled ? 1 : 0, updatedAt: now() })
            .where('id', '=', id)
            .execute();
          if (!(await hasAdmin(tx)))
            throw new ApiError(409, 'last_admin', `${email} is the only admin`, {
              hint: 'make someone else one first',
            });
          // Otherwise a former admin could come back through an invitation that they made for themselves.
          if (disabled || role !== 'admin') await tx.deleteFrom('links').where('createdBy', '=', id).execute();
          if (disabled) await dropCredentials(tx, member);
          await recordAudit(tx, actor, { action: 'member.update', target: email, details: body });
          return member;
        }),

      listInvitations({ query }) {
        const invitations = openLinks(db)
          .leftJoin('users', 'users.id', 'links.createdBy')
          .select('users.name as inviter')
          .where('kind', '=', 'invitation');
        return readPage(invitations, query, { by: { 'links.email': 'text' } }, (row) => toInvitation(row, row.inviter));
      },

      createInvitation: ({ caller, actor, body: { email, role } }) =>
        changeTeam(services, async (tx) => {
          if (await findMember(tx, 'email', email))
            throw new ApiError(409, 'already_member', `${email} is a member already`);
          const link = await createLink(tx, url, { kind: 'invitation', email, role, createdBy: caller.id });
          await recordAudit(tx, actor, { action: 'invitation.create', target: email, details: { role } });
          return { ...toInvitation(link, caller.name), url: link.url };
        }),

      deleteInvitation: ({ actor, params }) =>
        changeTeam(services, async (tx) => {
          const invitation = tx
            .deleteFrom('links')
            .where('id', '=', params.invitationId)
            .where('kind', '=', 'invitation');
          const deleted = await invitation.returning('email').executeTakeFirst();
          if (!deleted) throw notFound('such invitation');
          await recordAudit(tx, actor, { action: 'invitation.delete', target: deleted.email! });
        }),

      listProjectMembers({ params, query }) {
        const members = db
          .selectFrom('projectMembers')
          .innerJoin('users', 'users.id', 'projectMembers.userId')
          .select(['users.id', 'users.email', 'users.name', 'projectMembers.role'])
          .where('projectId', '=', params.projectId);
        return readPage(members, query, { by: { 'users.email': 'text' } }, (row) => row);
      },

      setProjectMember: ({ actor, params: { projectId, userId }, body: { role } }) =>
        changeTeam(services, async (tx) => {
          const { id, email, name } = await requireMember(tx, userId);
          await requireProject(tx, projectId);
          await tx
            .insertInto('projectMembers')
            .values({ projectId, userId, role })
            .onConflict((conflict) => conflict.columns(['projectId', 'userId']).doUpdateSet({ role }))
            .execute();
          await recordAudit(tx, actor, { action: 'project.set-member', target: email, projectId, details: { role } });
          return { id, email, name, role };
        }),

      removeProjectMember: ({ actor, params: { projectId, userId } }) =>
        changeTeam(services, async (tx) => {
          const { email } = await requireMember(tx, userId);
          const role = tx.deleteFrom('projectMembers').where('projectId', '=', projectId).where('userId', '=', userId);
          if (!(await role.returning('role').executeTakeFirst())) throw notFound('such member of the project');
          await recordAudit(tx, actor, { action: 'project.remove-member', target: email, projectId });
        }),
    },
  };
}

async function dropCredentials(tx: Transaction, { id, email }: { id: string; email: string }): Promise<void> {
  for (const table of ['sessions', 'tokens', 'deviceLogins'] as const)
    await tx.deleteFrom(table).where('userId', '=', id).execute();
  await tx.deleteFrom('links').where('email', '=', email).execute();
}

function toInvitation(
  { id, email, role, createdBy, createdAt, expiresAt }: OneUseLink,
  inviter: string | null,
): Invitation {
  const invitedBy = createdBy && inviter ? { id: createdBy, name: inviter } : null;
  return { id, email: email!, role, invitedBy, createdAt, expiresAt };
}
