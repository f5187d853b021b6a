import * as z from 'zod/mini';
import { typedText, time } from './fields.ts';
import { projectRole } from './members.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';
import { permissionModes } from './run.ts';
import { notOffered, runnerSummarySchema } from './runners.ts';

const projectSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** The caller's. */
  role: projectRole,
  /** `null` once its runner has been deleted. */
  runner: z.nullable(runnerSummarySchema),
  /** The repository's root on the runner. */
  path: z.string(),
  base: z.string(),
  /** `owner/repo`, if its origin is on GitHub. */
  github: z.nullable(z.string()),
  /** `null` is the runner's default. */
  defaultProfile: z.nullable(z.string()),
  permissionMode: z.enum(permissionModes),
  /** Where GitHub sends pushes, once `rotateWebhookSecret` has been called. */
  webhookUrl: z.nullable(z.string()),
  createdAt: time,
});
export type Project = z.output<typeof projectSchema>;

const terms = z.strictObject({
  name: typedText(100),
  runnerId: typedText(100),
  path: typedText(4096),
  /** By default, or with `null`, the branch that `origin/HEAD` names. */
  base: z.optional(z.nullable(typedText(200))),
  defaultProfile: z.optional(z.nullable(typedText(200))),
  /** By default `acceptEdits`, or the runner's ceiling if that is lower. */
  permissionMode: z.optional(z.enum(permissionModes)),
});

/**
 * A project is a repository on a runner, which must be online to check a new path or base. Its members are in
 * `members.ts`.
 */
export const projectRoutes = defineRoutes({
  listProjects: {
    method: 'GET',
    path: '/api/v1/projects',
    access: 'member',
    summary: 'List your projects by name',
    query: pagingQuery,
    response: page(projectSchema),
  },
  createProject: {
    method: 'POST',
    path: '/api/v1/projects',
    access: 'admin',
    summary: 'Make a project of a repository on a runner',
    body: terms,
    response: projectSchema,
    asksRunner: true,
    errors: ['404 not_found', '409 name_taken', ...notOffered],
  },
  getProject: {
    method: 'GET',
    path: '/api/v1/projects/:projectId',
    access: 'viewer',
    summary: 'Show a project',
    response: projectSchema,
  },
  updateProject: {
    method: 'PATCH',
    path: '/api/v1/projects/:projectId',
    access: 'admin',
    summary: 'Change a project, or move it to another runner',
    body: z.partial(terms),
    response: projectSchema,
    asksRunner: true,
    errors: ['409 name_taken', '409 no_runner', ...notOffered],
  },
  /** The repository is not touched. */
  deleteProject: {
    method: 'DELETE',
    path: '/api/v1/projects/:projectId',
    access: 'admin',
    summary: 'Delete a project with its runs, schedules, triggers and budgets',
    errors: ['409 runs_unfinished'],
  },
});
