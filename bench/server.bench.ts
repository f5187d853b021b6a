// npm run bench -- server [sqlite|postgres] [SKILLS]: start-up, idle memory, search and provisioning.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { now } from '../src/server/clock.ts';
import { createMachine } from '../test/support/machine.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { programs } from '../test/support/programs.ts';
import { serve, skillArchive, startTeam, type Team } from '../test/support/server.ts';
import { random, words } from './generated-words.ts';
import { median, percentile, printHardware, printTable, timeProgram } from './measure.ts';

const engines = process.argv[2] ? [process.argv[2]] : ['sqlite', 'postgres'];
const skillCount = Number(process.argv[3] ?? 100_000);

printHardware();
const results: Record<string, number>[] = [];
for (const engine of engines) results.push(await measure(engine));
printTable([
  ['', ...engines],
  ...Object.keys(results[0]).map((name) => [name, ...results.map((result) => result[name])]),
]);

async function measure(engine) {
  const machine = createMachine();
  const postgres = engine === 'postgres' ? await startPostgres({ durable: true }) : undefined;
  const env = postgres ? { DATABASE_URL: await postgres.createDatabase() } : {};
  let running: Pick<Team, 'stop'> | undefined;
  try {
    const firstStart = await timed(async () => (running = await serve(machine, { env })));
    await running!.stop();
    const team = (running = await startTeam(machine, { env }));
    await team.browserMember('reader');
    const idle = await idleMemory(team);
    const download = await fillAccount(team);
    const provision = provisioning(team, machine);
    await fillDirectory(team);
    // Autovacuum would have done this while a real directory grew.
    if (postgres) await team.withStore(({ db }) => sql`analyze`.execute(db));

    let server;
    const restart = async (isCold = false) => {
      await running!.stop();
      if (isCold)
        for (const part of ['', '-wal', '-shm']) rmSync(join(team.data, `search-index${part}`), { force: true });
      const start = await timed(
        async () => (running = server = await serve(machine, { env, port: Number(new URL(team.url).port) })),
      );
      return { start, search: await timed(() => team.admin.api.searchSkills()) };
    };

    const [cold, warm] = [await restart(true), await restart()];
    const idleFull = await idleMemory(server);
    const alone = await searches(team, (count) => count < 1000);
    const { times: beside, scan } = await searchesBesideScan(team);
    return {
      'first start to listening, ms': firstStart,
      'idle memory after a sign-in, MB': idle,
      'provision 200 skills, ms': provision,
      'of that the download, ms': download,
      [`start with ${skillCount} skills, ms`]: warm.start,
      'first search after that start, ms': warm.search,
      'the same with no saved index, ms': cold.search,
      'idle memory with them, MB': idleFull,
      'search median, ms': median(alone),
      'search p95, ms': percentile(alone, 0.95),
      'search p95 beside a 45 MB upload, ms': percentile(beside, 0.95),
      'slowest search beside it, ms': Math.max(...beside),
      'that upload and its scan, ms': scan,
    };
  } finally {
    await running?.stop();
    await postgres?.stop();
    machine.dispose();
  }
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function idleMemory({ child }) {
  await sleep(15_000);
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024;
}

/** Pushes 200 skills, and times one download of them all. */
async function fillAccount(team: Team) {
  for (let index = 0; index < 200; index++) {
    const name = `own-${index}`;
    const files = { 'reference.md': words(600).join(' '), 'scripts/run.sh': `#!/bin/sh\necho ${name}\n` };
    await team.admin.api.pushAccountSkill({ params: { name }, body: await skillArchive(name, files) });
  }
  return timed(async () => {
    for await (const skill of await team.admin.api.exportAccountSkills()) Buffer.from(skill.archive, 'base64');
  });
}

/** The whole command, on a machine with two agents that has none of the skills yet. */
function provisioning(team: Team, machine) {
  const times = [1, 2, 3, 4, 5].map((round) => {
    const home = machine.folder(`home-${round}`, { '.claude/settings.json': '{}', '.codex/config.toml': '' });
    const env = { ...machine.env, ...team.admin.env, HOME: home.path };
    const { ms } = timeProgram([process.execPath, programs.skillmoat, 'provision', '-y'], { cwd: home.path, env });
    if (!home.has('.claude/skills/own-199/SKILL.md')) throw new Error('provision did not link the skills');
    return ms;
  });
  return median(times);
}

/** Copies one real approved version's row under generated names and descriptions. */
async function fillDirectory(team: Team) {
  await team.publish('template');
  await team.withStore(({ db }) =>
    db.transaction().execute(async (tx) => {
      const { id: _, ...template } = await tx.selectFrom('skillVersions').selectAll().executeTakeFirstOrThrow();
      for (let start = 0; start < skillCount; start += 500) {
        const skills = Array.from({ length: Math.min(500, skillCount - start) }, (_, at) => ({
          name: [...words(2), (start + at).toString(36)].join('-'),
          ownerId: team.admin.id,
          currentVersion: 1,
          listed: 1 as const,
          installs: Math.floor(10_000 ** random()),
          revision: start + at + 10,
          updatedAt: now(),
        }));
        await tx.insertInto('skills').values(skills).execute();
        await tx
          .insertInto('skillVersions')
          .values(skills.map(({ name }) => ({ ...template, name, description: words(35).join(' ') })))
          .execute();
      }
    }),
  );
}

/** One to three words, common ones most often; the last is cut short, as while typing. */
async function searches({ admin }: Team, goesOn: (count: number) => boolean) {
  const times: number[] = [];
  let hits = 0;
  while (goesOn(times.length)) {
    const typed = words(1 + Math.floor(random() * 3));
    const q = [...typed.slice(1), typed[0].slice(0, 1 + random() * 10)].join(' ');
    times.push(
      await timed(async () => (hits += (await admin.api.searchSkills({ query: { q, limit: 20 } })).items.length)),
    );
  }
  if (hits < times.length) throw new Error('the searches found next to nothing');
  return times;
}

async function searchesBesideScan(team: Team) {
  const files = {};
  for (let index = 0; index < 900; index++) {
    const lines = Array.from({ length: 1000 }, () => words(8).join(' ').slice(0, 41).padEnd(41));
    files[`part-${index}.${index % 10 ? 'md' : 'py'}`] = lines.map((line) => `print("${line}")\n`).join('');
  }
  const body = await skillArchive('large', files);
  let scanning = true;
  const upload = timed(() => team.admin.api.submitSkill({ params: { name: 'large' }, body })).finally(
    () => (scanning = false),
  );
  const [times, scan] = await Promise.all([searches(team, () => scanning), upload]);
  return { times, scan };
}
