import { ApiError } from '../../protocol/errors.ts';
import type { SkillChange } from '../../protocol/link/skills.ts';
import type { projectSkillRoutes } from '../../protocol/project-skills.ts';
import { oneLine } from '../../text/printable.ts';
import { recordAudit, type Actor, type AuditedChange } from '../audit/record.ts';
import type { Caller, Services, Feature } from '../feature.ts';
import { requireAdmin } from '../http/access.ts';
import { limited } from '../http/input.ts';
import { findProject, requireProject, webhookUrl } from '../projects/projects.ts';
import { askRunner } from '../runners/relay.ts';
import { requireConnection } from '../runners/runners.ts';
import { badSignature, newSigningSecret, requireSignature } from '../secret.ts';
import { projectSkills } from './combined.ts';
import { refreshInventory, refreshRunnerProjects } from './inventory.ts';
import { projectPersonas } from './personas.ts';
import { notePreview, requirePreview } from './previews.ts';

/** GitHub sends none that is larger. */
const largestPush = 25 * 1024 ** 2;

type Destination = { target: 'project' | 'profile'; profile?: string };

export function projectSkillFeature(services: Services): Feature<typeof projectSkillRoutes> {
  const { db, background, url } = services;

  async function reach(projectId: string) {
    const project = await requireProject(db, projectId);
    return { project, connection: await requireConnection(db, project.runnerId) };
  }

  async function prepareChange(caller: Caller, projectId: string, { target, profile }: Destination) {
    if (target === 'profile') requireAdmin(caller, "change a profile's skills");
    const { project, connection } = await reach(projectId);
    const { path, base, defaultProfile } = project;
    const place = { project: target === 'project' ? { path, base } : undefined };
    return { connection, into: { ...place, profile: profile ?? defaultProfile ?? undefined } };
  }

  /** A change whose answer is lost may have been made all the same, so a failure is audited too. */
  async function audited(
    { actor, runnerId }: { actor: Actor; runnerId: string },
    entry: AuditedChange & { projectId: string; details: Destination & Record<string, unknown> },
    changing: Promise<SkillChange>,
  ): Promise<SkillChange> {
    const record = (outcome: object) => recordAudit(db, actor, { ...entry, details: { ...entry.details, ...outcome } });
    const change = await changing.catch(async (error: unknown) => {
      if (error instanceof ApiError) await record({ outcome: 'failed', code: error.code });
      throw error;
    });
    await record({ outcome: change.action, pullRequest: change.pullRequest?.url.slice(0, 500) });
    await refreshInventory(services, entry.projectId);
    if (entry.details.target === 'profile')
      background.start('reading skills', refreshRunnerProjects(services, runnerId));
    return change;
  }

  return {
    handlers: {
      listProjectSkills: async ({ caller, params, query }) =>
        projectSkills(services, await requireProject(db, params.projectId), caller.id, query.profile),

      listProjectPersonas: async ({ caller, params }) =>
        projectPersonas(services, await requireProject(db, params.projectId), caller.id),

      async refreshProjectSkills({ caller, params, query }) {
        const { project } = await reach(params.projectId);
        await refreshInventory(services, project.id);
        return projectSkills(services, project, caller.id, query.profile);
      },

      searchSources: async ({ params, query }) =>
        askRunner(services, (await reach(params.projectId)).connection, 'search', { query: query.q }),

      async inspectSkill({ params: { projectId }, body }) {
        const preview = await askRunner(services, (await reach(projectId)).connection, 'inspect', body);
        await notePreview(db, projectId, preview);
        return preview;
      },

      async getPreviewFile({ params: { projectId, previewId }, query: { path } }) {
        await requirePreview(db, projectId, previewId);
        const { bytes } = await askRunner(services, (await reach(projectId)).connection, 'previewFile', {
          previewId,
          path,
        });
        return Buffer.from(bytes, 'base64');
      },

      async installSkill({ caller, actor, params: { projectId }, body }) {
        const { previewId, target, accept, force } = body;
        if (force) requireAdmin(caller, 'override a verdict');
        const { connection, into } = await prepareChange(caller, projectId, body);
        const { name, objection, ...origin } = await requirePreview(db, projectId, previewId);
        if (objection && !(objection.acceptable && (accept || force)))
          throw new ApiError(409, 'policy_refused', objection.message, { details: { kind: 'refused' } });
        const details = { target, profile: into.profile, ...origin, accept, force };
        return audited(
          { actor, ...connection },
          { action: 'skill.install', target: name, projectId, details },
          askRunner(services, connection, 'install', { previewId, ...into, accept, force }),
        );
      },

      async uninstallSkill({ caller, actor, params: { projectId }, body }) {
        const { connection, into } = await prepareChange(caller, projectId, body);
        const details = { target: body.target, profile: into.profile };
        return audited(
          { actor, ...connection },
          { action: 'skill.uninstall', target: oneLine(body.skill), projectId, details },
          askRunner(services, connection, 'remove', { skill: body.skill, ...into }),
        );
      },

      async rotateWebhookSecret({ actor, params: { projectId } }) {
        const { name } = await requireProject(db, projectId);
        const { secret, sealed } = await newSigningSecret(services, `webhook/${projectId}`);
        await db.transaction().execute(async (tx) => {
          await tx.updateTable('projects').set({ webhookSecret: sealed }).where('id', '=', projectId).execute();
          await recordAudit(tx, actor, { action: 'project.rotate-webhook', target: name, projectId });
        });
        return { url: webhookUrl(url, projectId), secret };
      },

      async receiveWebhook({ params: { projectId }, request: { headers }, body }) {
        const sealed = (await findProject(db, projectId))?.webhookSecret;
        if (!sealed) throw badSignature();
        const secret = { sealed, place: `webhook/${projectId}` };
        await requireSignature(services, secret, headers.get('x-hub-signature-256'), limited(body, largestPush));
        if (headers.get('x-github-event') !== 'ping')
          background.start('reading skills', refreshInventory(services, projectId));
      },
    },
  };
}
