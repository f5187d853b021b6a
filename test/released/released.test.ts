// Each NAME.json here is what that release stored, with made-up keys. It is never edited: every later build must open it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packagePath, packageVersion } from '../../src/package.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/server.ts';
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

  test("the server's data opens whole", async () => {
    const machine = scratch();
    const { database, keys, answers } = release.server;
    machine.folder('server', { 'skillmoat.db': gunzipSync(Buffer.from(database, 'base64')), 'keys.json': keys });
    const server = await serve(machine, { args: ['--no-runner'] });
    onTestFinished(() => server.stop().then(() => {}));
    expect(await askServer(server.url)).toMatchObject(answers);
  });
});
