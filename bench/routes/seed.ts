import { randomUUID } from 'node:crypto';
import { setImmediate as otherWork, setTimeout as sleep } from 'node:timers/promises';
import { sql, type Kysely } from 'kysely';
import { noResult } from '../../src/protocol/run.ts';
import { runRequestSchema } from '../../src/protocol/runs.ts';
import { day, now } from '../../src/server/clock.ts';
import type { Row } from '../../src/server/database/database.ts';
import { resultColumns } from '../../src/server/runs/result-columns.ts';
import { farOff } from '../../test/server/control/samples.ts';
import { skillArchive, type Team } from '../../test/support/server.ts';
import { SimulatedRunner } from '../../test/support/simulated-runner.ts';
import { random, words } from '../generated-words.ts';

/** How many of each thing a usual team has. */
export const usual = {
  members: 50,
  tokens: 150,
  invitations: 10,
  'directory skills': 1000,
  'versions of one skill': 5,
  'install reports': 20_000,
  'account skills of one member': 20,
  'sets of 20 skills': 10,
  runners: 5,
  projects: 20,
  'skills of one project': 20,
  'personas of one project': 5,
  'schedules and triggers of one project': 8,
  deliveries: 500,
  runs: 10_000,
  'audit entries': 50_000,
};

export const run = runRequestSchema.parse({ skill: 'summary' });
/** Where every other skill of the directory was copied from. */
export const upstream = JSON.stringify({ source: 'acme/skills', sourceType: 'github', dependency: true });

export type World = Awaited<ReturnType<typeof seed>>;
type Size = typeof usual;
type Insert = <Made extends Row>(table: string, count: number, row: (at: number) => Made) => Promise<Made[]>;

/** The first of a list is picked most often, the last hardly ever. */
const skewed = <Item>(items: Item[]) => items[Math.floor((items.length + 1) ** random()) - 1];
/** Oldest first, spread evenly up to now. */
const spread = (at, count, days) => now(Math.round(((at + 1) / count - 1) * days * day));

/**
 * Fills a server with `scale` times the usual. What calls will open goes in through the API, and the bulk straight
 * into the tables. `popular` is the most used skill and `busy` the most used project. The member `rare`, the project
 * `quiet` and whatever else is named `rare` occur only in the oldest rows, which is a filter's worst case.
 */
export async function seed(team: Team, scale: number) {
  const size = Object.fromEntries(Object.entries(usual).map(([name, count]) => [name, count * scale])) as Size;
  const { api } = team.admin;
  const files = (revision) => ({ 'reference.md': words(600).join(' '), 'run.sh': `#!/bin/sh\necho ${revision}\n` });
  for (let at = 0; at < size['versions of one skill']; at++) await team.publish('popular', files(at));
  for (let at = 0; at < size['account skills of one member']; at++) {
    for (const name of at % 4 ? [`own-${at}`] : [`own-${at}`, 'own'])
      await api.pushAccountSkill({ params: { name }, body: await skillArchive(name, files(at)) });
  }
  await api.updateSettings({ body: { publicDirectory: true } });

  const runner = await SimulatedRunner.pair(team.url, api);
  runner.installed = Array.from({ length: size['skills of one project'] }, (_, at) => installedSkill(`skill-${at}`));
  const personas = Array.from({ length: size['personas of one project'] }, (_, at) => persona(`persona-${at}`));
  runner.handlers.inventory = () => ({ commit: 'c'.repeat(40), skills: runner.installed, personas });
  await runner.connect();
  while ((await api.listRunners()).items[0].status !== 'online') await sleep(20);
  const project = async (name) => (await api.createProject({ body: { name, runnerId: runner.id, path: '/srv' } })).id;
  const [busy, quiet] = [await project('busy'), await project('quiet')];
  const [member, rare] = [await team.member('member'), await team.member('rare')];
  await api.setProjectMember({ params: { projectId: busy, userId: member.id }, body: { role: 'operator' } });
  await api.setProjectMember({ params: { projectId: quiet, userId: rare.id }, body: { role: 'operator' } });
  const params = { projectId: busy };
  const trigger = await api.createTrigger({ params, body: { name: 'hook', run, perHour: 3600 } });
  const schedule = await api.createSchedule({ params, body: { name: 'nightly', cron: farOff, run } });
  const named = { busy, quiet, member, rare, trigger, schedule, runner };

  await team.withStore(async ({ db, database }) => {
    const tables = db as unknown as Kysely<Record<string, Row>>;
    const insert: Insert = async (table, count, row) => {
      const rows = Array.from({ length: count }, (_, at) => row(at));
      for (let start = 0; start < count; start += 500) {
        // SQLite never yields, and the server drops a runner that does not answer its pings.
        await otherWork();
        await tables
          .insertInto(table)
          .values(rows.slice(start, start + 500))
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
      return rows;
    };
    const first = (table) => tables.selectFrom(table).selectAll().limit(1).executeTakeFirstOrThrow();
    const users = [team.admin, member, ...(await fillTeam(insert, first, size))];
    await fillSets(insert, size, users, await fillDirectory(insert, first, size, users));
    const projects = await fillProjects(insert, first, size, users, named);
    await fillHistory(insert, size, users, projects, named);
    // Autovacuum would have done this while a real team grew.
    if (database.engine === 'postgres') await sql`vacuum analyze`.execute(db);
  });
  return { team, ...named };
}

function installedSkill(name) {
  const unknown = { profile: null, problem: null, digest: null, provenance: null, argumentHint: null };
  const place = { group: 'project', path: `.claude/skills/${name}`, runtime: 'claude-code', repositorySkill: false };
  return { name, description: words(35).join(' '), runnable: true, scripts: ['run.sh'], ...place, ...unknown };
}

function persona(slug) {
  return {
    slug,
    name: slug,
    role: 'Analyst',
    runtime: null,
    model: null,
    skills: ['skill-0'],
    errors: [],
    warnings: [],
  };
}

async function fillTeam(insert: Insert, first, size: Size) {
  const [user, token, skill] = [await first('users'), await first('tokens'), await first('accountSkills')];
  const users = await insert('users', size.members, (at) => ({
    ...user,
    id: randomUUID(),
    email: `member-${at}@example.invalid`,
    role: 'member',
  }));
  await insert('tokens', size.tokens, (at) => ({
    ...token,
    id: randomUUID(),
    hash: randomUUID(),
    userId: users[at % users.length].id,
    createdAt: spread(at, size.tokens, 365),
  }));
  await insert('accountSkills', users.length * 5, (at) => ({
    ...skill,
    userId: users[at % users.length].id,
    name: `own-${at}`,
    blobId: randomUUID(),
  }));
  await insert('links', size.invitations, (at) => ({
    id: randomUUID(),
    hash: randomUUID(),
    kind: 'invitation',
    email: `invited-${at}@example.invalid`,
    role: 'member',
    createdAt: now(),
    expiresAt: now(day),
  }));
  return users;
}

async function fillDirectory(insert: Insert, first, size: Size, users) {
  const [{ id: _, ...version }, scan] = [await first('skillVersions'), await first('skillScans')];
  const skills = await insert('skills', size['directory skills'], (at) => ({
    name: [...words(2), at.toString(36)].join('-'),
    ownerId: skewed(users).id,
    currentVersion: 1,
    listed: 1,
    installs: Math.floor(1000 ** random()),
    revision: at + 1000,
    updatedAt: now(),
  }));
  // Each has a second version. One in 50 of those waits for review, and one in 100 was revoked.
  const second = (at) => (at % 50 === 0 ? 'pending' : at % 100 === 1 ? 'revoked' : 'rejected');
  const versions = await insert('skillVersions', skills.length * 2, (at) => ({
    ...version,
    id: 1e6 + at,
    name: skills[at >> 1].name,
    description: words(35).join(' '),
    ...(at % 4 < 2 && { upstream }),
    ...(at % 2 && { version: 2, status: second(at >> 1), reason: 'It is out of date.' }),
  }));
  await insert('skillScans', versions.length, (at) => ({ ...scan, versionId: versions[at].id }));
  const names = ['popular', ...skills.map(({ name }) => name)];
  await insert('skillInstalls', size['install reports'], (at) => ({
    name: skewed(names),
    day: spread(at, size['install reports'], 365).slice(0, 10),
    version: 1,
    userId: users[at % users.length].id,
    count: 1,
  }));
  await insert('skillReviews', users.length >> 1, (at) => ({
    name: 'popular',
    userId: users[at + 2].id,
    rating: 1 + (at % 5),
    text: words(30).join(' '),
    updatedAt: spread(at, users.length, 365),
  }));
  return names;
}

/** Each set is for a group of its own, and each member is in three groups. */
async function fillSets(insert: Insert, size: Size, users, skills: string[]) {
  const sets = await insert('skillSets', size['sets of 20 skills'], (at) => ({
    name: `set-${at}`,
    terms: JSON.stringify({
      description: words(12).join(' '),
      required: at % 2 === 0,
      skills: skills.slice(at * 20, at * 20 + 20),
      everyone: false,
      groups: [`group ${at}`],
      projectIds: [],
    }),
    updatedAt: now(),
  }));
  await insert('groupMembers', users.length * 3, (at) => ({
    name: `group ${at % sets.length}`,
    userId: users[Math.floor(at / 3)].id,
    via: 'admin',
  }));
}

async function fillProjects(insert: Insert, first, size: Size, users, { busy, quiet, trigger }) {
  const [runner, project] = [await first('runners'), await first('projects')];
  const runners = await insert('runners', size.runners, (at) => ({
    ...runner,
    id: randomUUID(),
    name: `runner ${at}`,
    hash: randomUUID(),
    connectionId: null,
  }));
  const others = await insert('projects', size.projects, (at) => ({
    ...project,
    id: randomUUID(),
    name: `project ${at}`,
    runnerId: runners[at % runners.length].id,
  }));
  const projects = [busy, ...others.map(({ id }) => id)];
  await insert('projectMembers', users.length * 4, (at) => ({
    projectId: skewed(projects),
    userId: users[at % users.length].id,
    role: 'operator',
  }));
  for (const table of ['schedules', 'triggers']) {
    const order = await first(table);
    const inBusy = size['schedules and triggers of one project'];
    await insert(table, inBusy + projects.length * 2, (at) => ({
      ...order,
      id: randomUUID(),
      name: `order ${at}`,
      projectId: at < inBusy ? busy : others[at % others.length].id,
    }));
  }
  await insert('deliveries', size.deliveries, (at) => ({
    triggerId: trigger.id,
    id: randomUUID(),
    at: spread(at, size.deliveries, 29),
    refusal: 'invalid_payload',
  }));
  const holders = [
    ...[...projects, quiet].map((projectId) => ({ projectId })),
    ...users.map(({ id }) => ({ userId: id })),
  ];
  await insert('budgets', holders.length, (at) => ({
    id: randomUUID(),
    ...holders[at],
    period: 'month',
    timeZone: 'Europe/Berlin',
    limitUsd: 1e6,
    action: 'stop',
    createdAt: spread(at, holders.length, 365),
  }));
  return projects;
}

async function fillHistory(insert: Insert, size: Size, users, projects, { quiet, rare, schedule, runner }) {
  const usage = { inputTokens: 90_000, cachedInputTokens: 60_000, outputTokens: 4000, costUsd: 0.31 };
  const result = resultColumns({
    ...noResult,
    status: 'succeeded',
    phase: 'done',
    report: words(250).join(' '),
    usage,
  });
  const skills = Array.from({ length: 40 }, (_, at) => `skill-${at}`);
  const oldest = 60;
  await insert('runs', size.runs, (at) => ({
    id: `run-${at}`,
    runnerId: runner.id,
    projectId: skewed(projects),
    userId: skewed(users).id,
    skill: skewed(skills),
    ...(at % 10 ? { origin: 'manual' } : { origin: 'schedule', originId: schedule.id }),
    delivery: 'taken',
    request: JSON.stringify(run),
    createdAt: spread(at, size.runs, 90),
    ...result,
    ...(at < oldest && { projectId: quiet, userId: rare.id, skill: 'rare', status: 'timed_out', origin: 'trigger' }),
  }));
  const actions = ['run.start', 'run.finish', 'directory.install', 'session.start', 'account.push', 'token.create'];
  await insert('audit', size['audit entries'], (at) => {
    const actor = at < oldest ? rare : skewed(users);
    const action = at < oldest ? 'rare.change' : skewed(actions);
    return {
      at: spread(at, size['audit entries'], 365),
      actorId: actor.id,
      actorName: actor.email,
      action,
      subject: action.split('.')[0],
      target: skewed(skills),
      projectId: skewed(projects),
      details: '{"skill":"summary"}',
      ...(at < oldest && { target: 'rare', projectId: quiet }),
    };
  });
}
