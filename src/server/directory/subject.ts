import type { directoryRoutes } from '../../protocol/directory.ts';
import type { discoveryRoutes } from '../../protocol/discovery.ts';
import { ApiError, notFound } from '../../protocol/errors.ts';
import type { popularityRoutes } from '../../protocol/popularity.ts';
import { readBlob, streamBlob } from '../database/blobs.ts';
import { minute } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Subject } from '../subject.ts';
import { decide } from './decide.ts';
import { discoveryHandlers } from './discovery.ts';
import { installHandlers } from './installs.ts';
import { requireVersion, toVersion, visibleVersions } from './queries.ts';
import { reviewHandlers } from './reviews.ts';
import { Search } from './search.ts';
import { diffVersions, skillPageOf } from './skill-page.ts';
import { submitSkill } from './submit.ts';

type AllRoutes = typeof directoryRoutes & typeof popularityRoutes & typeof discoveryRoutes;

export function directorySubject(services: Services): Subject<AllRoutes> {
  const { db, metrics, workers, stopping } = services;
  const search = new Search(db);
  metrics.gauge('skillmoat_pending_versions', 'Versions that wait for review.', async () => {
    const pending = db.selectFrom('skillVersions').where('status', '=', 'pending');
    return (await pending.select(({ fn }) => fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
  });

  return {
    handlers: {
      searchSkills: ({ query }) => search.find(query.q, query),

      getSkill: async ({ caller, params, query }) =>
        skillPageOf(db, caller, await requireVersion(db, caller, { ...params, ...query })),

      async listSkillVersions({ caller, params, query }) {
        const { name } = await requireVersion(db, caller, params);
        const versions = visibleVersions(db, caller).where('v.name', '=', name);
        return readPage(versions, query, { by: { 'v.version': 'integer' }, descending: true }, toVersion);
      },

      async downloadSkill({ caller, params, headers }) {
        const { name, version, status, reason, submittedBy, blobId } = await requireVersion(db, caller, params);
        if (status === 'revoked') throw new ApiError(410, 'revoked', `${name}@${version} was revoked: ${reason}`);
        if (status !== 'approved' && caller?.role !== 'admin' && caller?.id !== submittedBy)
          throw new ApiError(409, 'not_approved', `${name}@${version} is ${status}, not approved`);
        headers.set('content-disposition', `attachment; filename="${name}.tar.gz"`);
        return streamBlob(db, blobId);
      },

      async getSkillFile({ caller, params, query, headers }) {
        const { blobId, size } = await requireVersion(db, caller, params);
        const bytes = await workers.holding(async (hold) => {
          hold(size);
          return workers.run('readFile', await readBlob(db, blobId), query.path);
        });
        if (!bytes) throw notFound('such file in the skill');
        headers.set('content-disposition', 'attachment');
        return bytes;
      },

      async diffSkill({ caller, params, query }) {
        const to = await requireVersion(db, caller, params);
        const from = query.from
          ? await requireVersion(db, caller, { name: to.name, version: query.from })
          : await visibleVersions(db, caller)
              .where('v.name', '=', to.name)
              .where('v.version', '<', to.version)
              .where('v.status', '=', 'approved')
              .orderBy('v.version', 'desc')
              .limit(1)
              .executeTakeFirst();
        return diffVersions(services, from, to);
      },

      listScans({ caller, query }) {
        let versions = visibleVersions(db, caller);
        if (query.status) versions = versions.where('v.status', '=', query.status);
        if (query.verdict) versions = versions.where('v.verdict', '=', query.verdict);
        return readPage(versions, query, { by: { 'v.id': 'integer' }, descending: true }, toVersion);
      },

      async listRevocations() {
        const revoked = await db
          .selectFrom('skillVersions')
          .select(['name', 'version', 'digest', 'reason', 'decidedAt'])
          .where('status', '=', 'revoked')
          .orderBy('id')
          .execute();
        return {
          items: revoked.map(({ reason, decidedAt, ...row }) => ({ ...row, reason: reason!, revokedAt: decidedAt! })),
        };
      },

      submitSkill: (call) => submitSkill(services, call),
      approveSkill: (call) => decide(services, 'approve', call),
      rejectSkill: (call) => decide(services, 'reject', call),
      revokeSkill: (call) => decide(services, 'revoke', call),
      ...installHandlers(services, search),
      ...reviewHandlers(services),
      ...discoveryHandlers(services, search),
    },

    chores: [{ name: 'keep the search index warm', everyMs: minute, run: () => search.catchUp(stopping) }],
  };
}
