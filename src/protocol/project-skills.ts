import * as z from 'zod/mini';
import { typedText, time } from './fields.ts';
import { commands } from './link/commands.ts';
import { installedSkillSchema, openProposalSchema, previewSchema, skillChangeSchema } from './link/skills.ts';
import { personaSummarySchema } from './personas.ts';
import { defineRoutes } from './route.ts';

const origin = z.enum(['project', 'account', 'profile', 'plugin']);

/** A skill that the caller's runs in this project get. */
const combinedSkillSchema = z.extend(
  z.pick(installedSkillSchema, {
    name: true,
    description: true,
    runnable: true,
    argumentHint: true,
    scripts: true,
    needs: true,
  }),
  {
    from: origin,
    /** Where there are others of this name, which it hides. */
    shadows: z.array(origin),
  },
);
export type CombinedSkill = z.output<typeof combinedSkillSchema>;

const projectSkillsSchema = z.object({
  /** That of `origin/<base>`. This and `refreshedAt` are `null` until the runner has first answered. */
  commit: z.nullable(z.string()),
  refreshedAt: z.nullable(time),
  /** Why the last refresh failed, or why the list is not whole. */
  problem: z.nullable(z.string()),
  /** As of `refreshedAt`. */
  proposals: z.array(openProposalSchema),
  /** Each has its `group`. */
  installed: z.array(installedSkillSchema),
  /** By name: the project's, the caller's account skills, and those of the profile that was asked for. */
  combined: z.array(combinedSkillSchema),
});
export type ProjectSkills = z.output<typeof projectSkillsSchema>;

const destination = {
  /** Into the project is by pull request. Into a profile is 403 for all but admins. */
  target: z._default(z.enum(['project', 'profile']), 'project'),
  /** By default the project's. For the project, its runtime picks `.claude/skills` or `.agents/skills`. */
  profile: z.optional(typedText(200)),
};

const forProfile = z.object({ profile: destination.profile });

/**
 * The way in is `searchSources`, `inspectSkill`, then `installSkill` with the preview's id, within 15 minutes. An update
 * is an install of a name that is there. The project's runner does each step: `link/commands.ts` names its refusals.
 * What is installed is read again when the runner connects, after each change, on a push, and on demand.
 */
export const projectSkillRoutes = defineRoutes({
  listProjectSkills: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/skills',
    access: 'viewer',
    summary: 'List what is installed, and the combined set that your runs get',
    query: forProfile,
    response: projectSkillsSchema,
  },
  /** They are read with the skills. `problem` says why the list may be out of date, or empty. */
  listProjectPersonas: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/personas',
    access: 'viewer',
    summary: "List the personas of a project's base branch",
    response: z.object({ items: z.array(personaSummarySchema), problem: z.nullable(z.string()) }),
  },
  refreshProjectSkills: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/skills/refresh',
    access: 'operator',
    summary: 'Have the runner read what is installed now',
    query: forProfile,
    response: projectSkillsSchema,
    errors: ['409 no_runner', '503 runner_offline'],
  },
  searchSources: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/search',
    access: 'operator',
    summary: "Search the public directory through the project's runner",
    query: z.object({ q: commands.search.input.shape.query }),
    response: commands.search.result,
    asksRunner: true,
    errors: ['409 no_runner'],
  },
  /** `skill_required` has the names to choose from in `details.skills`. */
  inspectSkill: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/previews',
    access: 'operator',
    summary: 'Fetch and scan a skill on the runner, without installing it',
    body: z.strictObject(commands.inspect.input.shape),
    response: previewSchema,
    asksRunner: true,
    errors: ['409 no_runner', '422 skill_required'],
  },
  getPreviewFile: {
    method: 'GET',
    path: '/api/v1/projects/:projectId/previews/:previewId/file',
    access: 'operator',
    summary: 'Download one file of a preview',
    query: z.object({ path: commands.previewFile.input.shape.path }),
    response: { bytes: 'application/octet-stream' },
    asksRunner: true,
    errors: ['409 no_runner', '410 preview_expired'],
  },
  /** `force` is for admins. */
  installSkill: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/installs',
    access: 'operator',
    summary: 'Install or update the skill of a preview',
    body: z.strictObject({
      previewId: typedText(200),
      ...destination,
      accept: z._default(z.boolean(), false),
      force: z._default(z.boolean(), false),
    }),
    response: skillChangeSchema,
    asksRunner: true,
    errors: ['409 no_runner', '409 changed_since_preview', '409 policy_refused', '410 preview_expired'],
  },
  uninstallSkill: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/removals',
    access: 'operator',
    summary: 'Remove a skill',
    body: z.strictObject({ skill: typedText(200), ...destination }),
    response: skillChangeSchema,
    asksRunner: true,
    errors: ['404 not_installed', '409 no_runner'],
  },
  rotateWebhookSecret: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/webhook/secret',
    access: 'admin',
    summary: "Make or replace the secret of a project's GitHub webhook, which is shown this once",
    response: z.object({ url: z.string(), secret: z.string() }),
  },
  /** It answers at once. Of the payload only the signature matters: the runner reads the repository itself. */
  receiveWebhook: {
    method: 'POST',
    path: '/api/v1/projects/:projectId/webhook',
    access: 'machine',
    credential: 'x-hub-signature-256',
    summary: "Take a signed push from GitHub, and refresh the project's skills",
    body: { bytes: 'application/json' },
  },
});
