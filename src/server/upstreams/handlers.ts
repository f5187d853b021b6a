import { ApiError, notFound } from '../../protocol/errors.ts';
import { isSameSource } from '../../protocol/provenance.ts';
import type { upstreamRoutes, UpstreamWatch } from '../../protocol/upstreams.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import { inRounds } from '../background.ts';
import { minute, now } from '../clock.ts';
import { underLock, type Queries } from '../database/database.ts';
import { upstreamOf } from '../directory/provenance.ts';
import { submitSkill } from '../directory/submit.ts';
import type { Caller, Feature, Services } from '../feature.ts';
import { requireMember } from '../members/members.ts';
import { findRunner, requireRunnerToken } from '../runners/runners.ts';
import { readSetting, writeSetting } from '../settings/settings.ts';
import { readUpstream } from '../uploads/read-provenance.ts';
import { followedVersions, listFollowed } from './followed.ts';
import { ownerOf, watchUpstreams } from './watch.ts';

export function upstreamFeature(services: Services): Feature<typeof upstreamRoutes> {
  const { db, database, background } = services;
  const watch = inRounds(() => watchUpstreams(services));

  return {
    gates: { submitFromUpstream: (request) => requireRunnerToken(db, request) },
    handlers: {
      listUpstreams: ({ query }) => listFollowed(db, query),
      getUpstreamWatch: () => readWatch(db),

      async setUpstreamWatch({ caller, actor, body: { schedule } }) {
        const saved = await underLock(database, 'upstreams', async (tx) => {
          const runner = schedule && (await findRunner(tx, schedule.runnerId));
          if (schedule && !runner) throw notFound('such runner');
          await writeSetting(tx, 'upstreamSchedule', schedule && { ...schedule, userId: caller.id, nextAt: now() });
          const details = { runner: runner?.name ?? null, everyHours: schedule?.everyHours };
          await recordAudit(tx, actor, { action: 'settings.update', target: 'upstreams', details });
          return readWatch(tx);
        });
        background.start('look upstream', watch());
        return saved;
      },

      async submitFromUpstream(call) {
        const runner = await requireRunnerToken(db, call.request);
        const schedule = await readSetting(db, 'upstreamSchedule');
        const owner = schedule?.runnerId === runner.id && (await ownerOf(db, schedule));
        if (!owner) throw new ApiError(403, 'forbidden', 'no admin has this runner look upstream');
        const claim = readUpstream(call.query.upstream);
        const followed = await followedVersions(db).where('v.name', '=', call.params.name).executeTakeFirst();
        // It acts in an admin's name, so it may do no more than the schedule is for.
        if (!claim || !(claim.dependency || isSameSource(upstreamOf(followed), claim)))
          throw new ApiError(403, 'forbidden', `${call.params.name} is not followed from that source`);
        const caller: Caller = { ...owner, tokenId: null, sessionId: null };
        return submitSkill(services, { ...call, caller, actor: actingAs(owner, call.actor) });
      },
    },
    chores: [{ name: 'look upstream', everyMs: minute, run: watch }],
  };
}

async function readWatch(db: Queries): Promise<UpstreamWatch> {
  const [stored, last = null] = [await readSetting(db, 'upstreamSchedule'), await readSetting(db, 'lastUpstreamRound')];
  if (!stored) return { schedule: null, last };
  const { userId, ...schedule } = stored;
  const { id, name } = await requireMember(db, userId);
  return { schedule: { ...schedule, owner: { id, name } }, last };
}
