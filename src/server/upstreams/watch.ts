import { SkillmoatError } from '../../error.ts';
import { allPages } from '../../protocol/all-pages.ts';
import type { CopyOutcome } from '../../protocol/upstreams.ts';
import { groupBy } from '../../text/order.ts';
import { minute, now } from '../clock.ts';
import { underLock, type Queries } from '../database/database.ts';
import type { Services } from '../feature.ts';
import { findMember } from '../members/members.ts';
import { askRunner } from '../runners/relay.ts';
import { connectionOf } from '../runners/runners.ts';
import { teamRules } from '../runs/dispatch.ts';
import { readSetting, writeSetting } from '../settings/settings.ts';
import { listFollowed } from './followed.ts';

/** So many skills are fetched, scanned and sent within the time that a runner has for one command. */
const mostAtOnce = 50;
const mostOutcomesKept = 500;

/** The admin in whose name the schedule submits, while they are one. */
export async function ownerOf(db: Queries, { userId }: { userId: string }) {
  const owner = await findMember(db, 'id', userId);
  return owner?.role === 'admin' && !owner.disabled ? owner : undefined;
}

/** Has the schedule's runner look upstream, if that is due. A round that is missed is made up once the runner is back. */
export async function watchUpstreams(services: Services): Promise<void> {
  const { db } = services;
  const round = await claimRound(services);
  if (!round) return;
  const outcomes: CopyOutcome[] = [];
  let [checked, problem] = [0, null as string | null];
  try {
    if (!(await ownerOf(db, round)))
      throw new SkillmoatError('forbidden', 'the member who saved this schedule is no longer an admin');
    const followed = await allPages((paging) => listFollowed(db, { ...paging, limit: 500 }));
    const [others, team] = [followed.map(({ name }) => name), await teamRules(db)];
    for (const fromOneSource of groupBy(followed, ({ upstream }) => upstream.source).values()) {
      while (fromOneSource.length > 0) {
        const skills = fromOneSource.splice(0, mostAtOnce);
        const answer = await askRunner(services, round.connection, 'followUpstream', { skills, others, team });
        outcomes.push(...answer.outcomes.filter(({ status }) => status !== 'unchanged'));
        checked += skills.length;
      }
    }
  } catch (error) {
    if (!(error instanceof SkillmoatError)) throw error;
    problem = error.hint ? `${error.message}; ${error.hint}` : error.message;
  }
  await writeSetting(db, 'lastUpstreamRound', {
    at: now(),
    checked,
    outcomes: outcomes.slice(0, mostOutcomesKept),
    problem,
  });
}

/** Moves the schedule on, so that of all replicas one makes the round. */
async function claimRound({ db, database }: Services) {
  const due = async (queries: Queries) => {
    const schedule = await readSetting(queries, 'upstreamSchedule');
    return schedule && schedule.nextAt <= now() ? schedule : undefined;
  };
  if (!(await due(db))) return undefined;
  return underLock(database, 'upstreams', async (tx) => {
    const schedule = await due(tx);
    const connection = schedule && (await connectionOf(tx, schedule.runnerId));
    if (!schedule || !connection) return undefined;
    await writeSetting(tx, 'upstreamSchedule', { ...schedule, nextAt: now(schedule.everyHours * 60 * minute) });
    return { ...schedule, connection };
  });
}
