import type { directoryRoutes } from '../../protocol/directory.ts';
import type { discoveryRoutes } from '../../protocol/discovery.ts';
import { ApiError, notFound } from '../../protocol/errors.ts';
import type { popularityRoutes } from '../../protocol/popularity.ts';
import { day, minute } from '../clock.ts';
import { readBlob, streamBlob } from '../database/blobs.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { decideOnVersion } from './decide.ts';
import { diffVersions } from './diff.ts';
import { discoveryHandlers } from './discovery.ts';
import { predecessorOf } from './history.ts';
import { installHandlers } from './installs.ts';
import { purgeVersion, withdrawVersion } from './purge.ts';
import { rescan, rescanAll } from './rescan.ts';
import { reviewHandlers } from './reviews.ts';
import { listRevocations, reinstateRevocations } from './revocations.ts';
import { Search } from './search/search.ts';
import { skillPageOf } from './skill-page.ts';
import { submitSkill } from './submit.ts';
import {
  refusePurged,
  refuseRevoked,
  requireReadable,
  requireVersion,
  toVersion,
  visibleVersions,
} from './versions.ts';

type AllRoutes = typeof directoryRoutes & typeof popularityRoutes & typeof discoveryRoutes;

export function directoryFeature(services: Services): Feature<AllRoutes> {
  const { db, metrics, workers, stopping } = services;
  const search = new Search(services);
  metrics.gauge('skillmoat_pending_versions', 'Versions that wait for review.', async () => {
    const pending = db.selectFrom('skillVersions').where('status', '=', 'pending');
    return (await pending.select(({ fn }) => fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
  });

  return {
    handlers: {
      searchSkills: ({ query }) => search.find(query.q, query),

      async getSkill({ caller, params, query }) {
        const row = await requireReadable(db, caller, { ...params, ...query });
        if (row.status !== 'pending') return skillPageOf(db, caller, row);
        // An admin decides by this page, so it does not wait for its turn to be rescanned.
        await rescan(services, row);
        return skillPageOf(db, caller, await requireVersion(db, caller, row));
      },

      async listSkillVersions({ caller, params, query }) {
        const { name } = await requireVersion(db, caller, params);
        const versions = visibleVersions(db, caller).where('v.name', '=', name);
        return readPage(versions, query, { by: { 'v.version': 'integer' }, descending: true }, toVersion);
      },

      async downloadSkill({ caller, params, headers }) {
        const row = await requireVersion(db, caller, params);
        const { name, version, status, submittedBy, blobId } = row;
        refuseRevoked(row);
        refusePurged(row);
        if (status !== 'approved' && caller?.role !== 'admin' && caller?.id !== submittedBy)
          throw new ApiError(409, 'not_approved', `${name}@${version} is ${status}, not approved`);
        headers.set('content-disposition', `attachment; filename="${name}.tar.gz"`);
        return streamBlob(db, blobId);
      },

      async getSkillFile({ caller, params, query, headers }) {
        const row = await requireReadable(db, caller, params);
        refusePurged(row);
        const { blobId, size } = row;
        const bytes = await workers.memory.holding(async ({ hold }) => {
          await hold(size);
          return workers.run('readFile', await readBlob(db, blobId), query.path);
        });
        if (!bytes) throw notFound('such file in the skill');
        headers.set('content-disposition', 'attachment');
        return bytes;
      },

      async diffSkill({ caller, params, query }) {
        const to = await requireReadable(db, caller, params);
        const from = query.from
          ? await requireReadable(db, caller, { name: to.name, version: query.from })
          : await predecessorOf(db, caller, to);
        for (const row of [to, from]) if (row) refusePurged(row);
        return diffVersions(services, from, to);
      },

      listScans({ caller, query }) {
        let versions = visibleVersions(db, caller);
        if (query.status) versions = versions.where('v.status', '=', query.status);
        if (query.submittedBy) versions = versions.where('v.submittedBy', '=', query.submittedBy);
        if (query.verdict) versions = versions.where('v.verdict', '=', query.verdict);
        return readPage(versions, query, { by: { 'v.id': 'integer' }, descending: true }, toVersion);
      },

      listRevocations: () => listRevocations(services),
      reinstateRevocations: async ({ actor, body }) => ({
        reinstated: await reinstateRevocations(services, actor, body.items),
      }),
      withdrawSkill: (call) => withdrawVersion(services, call),
      async purgeSkill(call) {
        const purged = await purgeVersion(services, call, call.body.reason);
        await search.forgetPurged();
        return purged;
      },

      submitSkill: (call) => submitSkill(services, call),
      approveSkill: (call) => decideOnVersion(services, 'approve', call),
      rejectSkill: (call) => decideOnVersion(services, 'reject', call),
      revokeSkill: (call) => decideOnVersion(services, 'revoke', call),
      ...installHandlers(services, search),
      ...reviewHandlers(services),
      ...discoveryHandlers(services, search),
    },

    chores: [
      { name: 'keep the search index warm', everyMs: minute, run: () => search.keepWarm(stopping) },
      { name: 'rescan what another scanner read', everyMs: day, run: () => rescanAll(services) },
    ],
  };
}
