import { sql } from 'kysely';
import type { popularityRoutes, SkillUsage } from '../../protocol/popularity.ts';
import { recordAudit } from '../audit/record.ts';
import { day, now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { nextOffset, offsetOf } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { changeDirectory, nextRevision } from './change.ts';
import { listingsOf } from './listings.ts';
import type { Search } from './search/search.ts';
import { requireVersion } from './versions.ts';

type InstallRoutes = Pick<typeof popularityRoutes, 'getLeaderboard' | 'reportInstalls' | 'getSkillUsage'>;

const daysIn = { week: 7, month: 30 };
const installs = sql<number>`sum("count")`.as('installs');
const oneMore = (column: string) => sql<number>`${sql.ref(column)} + 1`;
/** Of one version, by one member. */
const mostInstallsInADay = 1000;
/** Of one skill. */
const mostAgents = 200;

export function installHandlers(services: Services, search: Search): Feature<InstallRoutes>['handlers'] {
  const { db } = services;
  return {
    async getLeaderboard({ query }) {
      if (query.period === 'all') {
        const { items, next } = await search.find('', query);
        return { items, next };
      }
      // Summed first, and bounded on both sides, or SQLite reads every skill and every day.
      const recent = db
        .selectFrom('skillInstalls')
        .select(['name', installs])
        .where('day', '>', daysAgo(daysIn[query.period]))
        .where('day', '<=', daysAgo(-1))
        .groupBy('name');
      const ranked = await db
        .selectFrom(recent.as('recent'))
        .innerJoin('skills', 'skills.name', 'recent.name')
        .select(['skills.id', 'recent.installs'])
        .where('listed', '=', 1)
        .orderBy('recent.installs', 'desc')
        .orderBy('skills.id')
        .limit(query.limit + 1)
        .offset(offsetOf(query))
        .execute();
      return {
        items: await listingsOf(db, ranked.slice(0, query.limit)),
        next: nextOffset(query, ranked.length > query.limit),
      };
    },

    reportInstalls: ({ caller, actor, body }) =>
      changeDirectory(services, async (tx) => {
        const agents = [...new Set(body.agents)];
        let counted = 0;
        for (const [name, digest] of new Map(body.skills.map((skill) => [skill.name, skill.digest]))) {
          const { version } = await tx
            .selectFrom('skillVersions')
            .select(({ fn }) => fn.max<number | null>('version').as('version'))
            .where((is) => is.and({ name, digest, status: 'approved' }))
            .executeTakeFirstOrThrow();
          if (version === null || !(await countInstall(tx, { name, version, userId: caller.id }, agents))) continue;
          await recordAudit(tx, actor, { action: 'directory.install', target: `${name}@${version}` });
          counted++;
        }
        return { counted };
      }),

    getSkillUsage: async ({ caller, params }) => usageOf(db, (await requireVersion(db, caller, params)).name),
  };
}

/** Whether it was counted. Reports are only a client's word, so what they can add is limited. */
async function countInstall(tx: Queries, install: { name: string; version: number; userId: string }, agents: string[]) {
  const { name } = install;
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto('skillInstalls')
    .values({ ...install, day: daysAgo(0), count: 1 })
    .onConflict((conflict) =>
      conflict
        .columns(['name', 'day', 'version', 'userId'])
        .doUpdateSet({ count: oneMore('skillInstalls.count') })
        .where('skillInstalls.count', '<', mostInstallsInADay),
    )
    .executeTakeFirstOrThrow();
  if (!numInsertedOrUpdatedRows) return false;
  await tx
    .updateTable('skills')
    .set({ installs: oneMore('installs'), revision: nextRevision })
    .where('name', '=', name)
    .execute();
  if (agents.length > 0) await countAgents(tx, name, agents);
  return true;
}

async function countAgents(tx: Queries, name: string, agents: string[]): Promise<void> {
  const rows = await tx.selectFrom('skillAgents').select('agent').where('name', '=', name).execute();
  const known = new Set(rows.map(({ agent }) => agent));
  const counted = agents.filter((agent) => known.has(agent) || (known.size < mostAgents && known.add(agent)));
  if (counted.length === 0) return;
  await tx
    .insertInto('skillAgents')
    .values(counted.map((agent) => ({ name, agent, count: 1 })))
    .onConflict((conflict) => conflict.columns(['name', 'agent']).doUpdateSet({ count: oneMore('skillAgents.count') }))
    .execute();
}

async function usageOf(db: Queries, name: string): Promise<SkillUsage> {
  const reports = db.selectFrom('skillInstalls').where('name', '=', name);
  const [{ members }, recent, versions, agents] = await Promise.all([
    reports.select(({ fn }) => fn.count<number>('userId').distinct().as('members')).executeTakeFirstOrThrow(),
    reports.select(['day', installs]).where('day', '>', daysAgo(daysIn.month)).groupBy('day').execute(),
    reports.select(['version', installs]).groupBy('version').orderBy('version', 'desc').execute(),
    db
      .selectFrom('skillAgents')
      .select(['agent', 'count as installs'])
      .where('name', '=', name)
      .orderBy('count', 'desc')
      .orderBy('agent')
      .limit(50)
      .execute(),
  ]);
  const days = Array.from({ length: daysIn.month }, (_, at) => daysAgo(daysIn.month - 1 - at));
  return {
    installs: versions.reduce((sum, version) => sum + version.installs, 0),
    members,
    days: days.map((date) => recent.find((row) => row.day === date) ?? { day: date, installs: 0 }),
    versions,
    agents,
  };
}

function daysAgo(days: number): string {
  return now(-days * day).slice(0, 10);
}
