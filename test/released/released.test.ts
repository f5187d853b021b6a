import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packagePath, packageVersion } from '../../src/package.ts';
import { scriptedServer } from '../runner/scripted-server.ts';
import { runSql, startPostgres } from '../support/postgres.ts';
import { runnerMachine } from '../support/runner.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { serve } from '../support/server.ts';
// Each NAME.json here is what that release stored, with made-up keys. It is never edited: every later build must open it.
import { skipWithout } from '../support/skip.ts';
import { askMachine, askServer, placed } from './questions.ts';
import { recordRelease } from './record.ts';

const folder = packagePath('test/released');
const releases = readdirSync(folder).filter((name) => name.endsWith('.json'));

test('what this version stores is on record', async () => {
  const name = `${packageVersion()}.json`;
  if (!process.env.RECORD_RELEASE) expect(releases, 'run this file once with RECORD_RELEASE=1').toContain(name);
  else writeFileSync(`${folder}/${name}`, `${JSON.stringify(await recordRelease(), null, 2)}\n`, { flag: 'wx' });
});

describe.each(releases)('%s', (name) => {
  const release = JSON.parse(readFileSync(`${folder}/${name}`, 'utf8'));

  test('locks, approvals, grants and run records open whole', async () => {
    const machine = scratch();
    const { files, id, answers } = JSON.parse(
      placed(machine.root, release.machine.folder, JSON.stringify(release.machine)),
    );
    const project = machine.repository(release.machine.folder);
    machine.folder('.', files);
    expect(await askMachine(project, id)).toMatchObject(answers);
  });

  test("the server's data opens whole on SQLite", async () => {
    const machine = scratch();
    const { database, keys, answers } = release.server;
    machine.folder('server', { 'skillmoat.db': gunzipSync(Buffer.from(database, 'base64')), 'keys.json': keys });
    expect(await answersOf(machine, {})).toMatchObject(answers);
  });

  test("the server's data opens whole on PostgreSQL", async () => {
    const [machine, env] = [scratch(), await emptyPostgres()];
    const { dump, keys, answers } = release.postgres;
    await runSql(env.DATABASE_URL, gunzipSync(Buffer.from(dump, 'base64')).toString());
    machine.folder('server', { 'keys.json': keys });
    expect(await answersOf(machine, env)).toMatchObject(answers);
  });

  test.each(['SQLite', 'PostgreSQL'])('a backup restores whole to %s', async (engine) => {
    const [machine, env] = [scratch(), engine === 'SQLite' ? {} : await emptyPostgres()];
    const { backup, keys, answers } = release.postgres;
    const data = machine.folder('server', { 'keys.json': keys });
    machine.project.write({ 'team.backup': Buffer.from(backup, 'base64') });
    await succeeds(machine.project.runWith({ env }, 'admin', 'restore', '-y', 'team.backup', '--data', data.path));
    expect(await answersOf(machine, env)).toMatchObject(answers);
  });

  test('a runner stays paired, reports the run that it owes, and starts no run twice', async () => {
    const { machine, project, model, startRunner } = await runnerMachine();
    const server = await scriptedServer();
    const { files, results } = JSON.parse(
      JSON.stringify(release.runner).replaceAll('{root}', machine.root).replaceAll('{url}', server.url),
    );
    machine.folder('.', files);
    await startRunner();
    expect((await server.hello(1)).runs).toEqual(['owed']);
    expect((await server.ending('owed')).result).toMatchObject(results.owed);
    const again = { runId: 'acknowledged', project: { path: project.path, base: 'main' }, skill: 'notes' };
    expect(await server.ask('startRun', again)).toMatchObject(results.acknowledged);
    expect(model.requests).toEqual([]);
  });
});

async function emptyPostgres() {
  skipWithout('postgres');
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  return { DATABASE_URL: await postgres.createDatabase() };
}

async function answersOf(machine, env) {
  const server = await serve(machine, { env, args: ['--no-runner'] });
  onTestFinished(() => server.stop().then(() => {}));
  return askServer(server.url);
}
