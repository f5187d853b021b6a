import * as z from 'zod/mini';
import { email, personSchema, time } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';

export const teamRole = z.enum(['member', 'admin']);
export type TeamRole = z.output<typeof teamRole>;

/** An operator may do all that a viewer may, and an admin is an operator of every project. */
export const projectRole = z.enum(['viewer', 'operator']);
export type ProjectRole = z.output<typeof projectRole>;

export const memberSchema = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  role: teamRole,
  /** A disabled member cannot sign in, and their tokens are revoked. What they stored is kept. */
  disabled: z.boolean(),
  createdAt: time,
});
export type Member = z.output<typeof memberSchema>;

const invitationSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: teamRole,
  invitedBy: z.nullable(personSchema),
  createdAt: time,
  expiresAt: time,
});
export type Invitation = z.output<typeof invitationSchema>;

const projectMemberSchema = z.object({ id: z.string(), email: z.string(), name: z.string(), role: projectRole });
export type ProjectMember = z.output<typeof projectMemberSchema>;

export const memberRoutes = defineRoutes({
  listMembers: {
    method: 'GET',
    path: '/api/v1/members',
    access: 'admin',
    summary: 'List the team by email',
    query: pagingQuery,
    response: page(memberSchema),
  },
  /** One admin must be left. A former admin's open invitations make members; a disabled one's are withdrawn. */
  updateMember: {
    method: 'PATCH',
    path: '/api/v1/members/:userId',
    access: 'admin',
    summary: "Change a member's role, or disable them",
    body: z.strictObject({ role: z.optional(teamRole), disabled: z.optional(z.boolean()) }),
    response: memberSchema,
    errors: ['409 last_admin'],
  },
  listInvitations: {
    method: 'GET',
    path: '/api/v1/invitations',
    access: 'admin',
    summary: 'List open invitations',
    query: pagingQuery,
    response: page(invitationSchema),
  },
  /**
   * The server sends no mail: the admin passes `url` on, and sees it only here. It works once, for seven days, and
   * replaces an earlier one for that address.
   */
  createInvitation: {
    method: 'POST',
    path: '/api/v1/invitations',
    access: 'admin',
    summary: 'Invite someone',
    body: z.strictObject({ email, role: z._default(teamRole, 'member') }),
    response: z.extend(invitationSchema, { url: z.string() }),
    errors: ['409 already_member'],
  },
  deleteInvitation: {
    method: 'DELETE',
    path: '/api/v1/invitations/:invitationId',
    access: 'admin',
    summary: 'Withdraw an invitation',
  },
  listProjectMembers: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/members',
    access: 'viewer',
    summary: "List a project's members",
    query: pagingQuery,
    response: page(projectMemberSchema),
  },
  /** Unlike `setProjectMember`, it never changes a role that someone has. */
  addProjectMember: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/members',
    access: 'admin',
    summary: 'Add a member to a project',
    body: z.strictObject({ userId: z.string(), role: projectRole }),
    response: projectMemberSchema,
    errors: ['409 already_member'],
  },
  setProjectMember: {
    method: 'PUT',
    path: '/api/v1/projects/:projectId/members/:userId',
    access: 'admin',
    summary: 'Give a member a role in a project, in place of any that they have',
    body: z.strictObject({ role: projectRole }),
    response: projectMemberSchema,
  },
  removeProjectMember: {
    method: 'DELETE',
    path: '/api/v1/projects/:projectId/members/:userId',
    access: 'admin',
    summary: "Take away a member's role in a project",
  },
});
