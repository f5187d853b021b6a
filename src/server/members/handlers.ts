import { ApiError, notFound } from '../../protocol/errors.ts';
import type { Invitation, memberRoutes, ProjectRole } from '../../protocol/members.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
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
          const before = await requireMember(tx, params.userId);
          const member = { ...before, ...body };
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
          if (disabled) await dropCredentials(tx, member);
          if (disabled || role !== 'admin') await limitInvitations(tx, actor, member);
          await recordAudit(tx, actor, {
            action: 'member.update',
            target: email,
            details: body,
            edit: { before, after: member },
          });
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

      addProjectMember: ({ actor, params: { projectId }, body: { userId, role } }) =>
        changeTeam(services, async (tx) => {
          const held = await roleIn(tx, projectId, userId);
          if (!held) return giveRole(tx, actor, { projectId, userId, role });
          const { email } = await requireMember(tx, userId);
          throw new ApiError(409, 'already_member', `${email} is already in this project, as ${held}`, {
            hint: 'edit their role instead',
          });
        }),

      setProjectMember: ({ actor, params, body }) =>
        changeTeam(services, (tx) => giveRole(tx, actor, { ...params, ...body })),

      removeProjectMember: ({ actor, params: { projectId, userId } }) =>
        changeTeam(services, async (tx) => {
          const { email } = await requireMember(tx, userId);
          const role = tx.deleteFrom('projectMembers').where('projectId', '=', projectId).where('userId', '=', userId);
          const before = await role.returning('role').executeTakeFirst();
          if (!before) throw notFound('such member of the project');
          await recordAudit(tx, actor, {
            action: 'project.remove-member',
            target: email,
            projectId,
            edit: { before, after: {} },
          });
        }),
    },
  };
}

async function roleIn(tx: Transaction, projectId: string, userId: string): Promise<ProjectRole | undefined> {
  const roles = tx.selectFrom('projectMembers').select('role').where('projectId', '=', projectId);
  return (await roles.where('userId', '=', userId).executeTakeFirst())?.role;
}

async function giveRole(tx: Transaction, actor: Actor, row: { projectId: string; userId: string; role: ProjectRole }) {
  const { projectId, userId, role } = row;
  const { id, email, name } = await requireMember(tx, userId);
  await requireProject(tx, projectId);
  const edit = { before: { role: await roleIn(tx, projectId, userId) }, after: { role } };
  await tx
    .insertInto('projectMembers')
    .values(row)
    .onConflict((conflict) => conflict.columns(['projectId', 'userId']).doUpdateSet({ role }))
    .execute();
  await recordAudit(tx, actor, { action: 'project.set-member', target: email, projectId, details: { role }, edit });
  return { id, email, name, role };
}

/**
 * Whoever made an invitation has seen its link, so it may give no more than they still have: a former admin's
 * invitations make members, and a disabled member's are withdrawn.
 */
async function limitInvitations(
  tx: Transaction,
  actor: Actor,
  inviter: { id: string; email: string; disabled: boolean },
) {
  const links = await openLinks(tx).where('createdBy', '=', inviter.id).execute();
  for (const { id, email, role } of links) {
    const entry = { target: email!, details: { invitedBy: inviter.email } };
    if (inviter.disabled) {
      await tx.deleteFrom('links').where('id', '=', id).execute();
      await recordAudit(tx, actor, { action: 'invitation.delete', ...entry });
    } else if (role === 'admin') {
      const after = { role: 'member' } as const;
      await tx.updateTable('links').set(after).where('id', '=', id).execute();
      await recordAudit(tx, actor, { action: 'invitation.update', ...entry, edit: { before: { role }, after } });
    }
  }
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
