import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { sign } from '../../src/author/sign.ts';
import { createClient } from '../../src/protocol/client.ts';
import { onEachEngine, refusal, stopsAfter } from '../server/engines.ts';
import { skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { serve, skillArchive, startTeam } from '../support/server.ts';
import { authorityIn } from './authority.ts';

const add = (name) => ['add', `team:${name}`, '-a', 'claude-code', '-y'];
const args = ['--no-runner'];

onEachEngine((engine) => {
  test('replicas, a new master key and a restore keep the signing key; a new signing key takes a login', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const { project, home } = machine;
    const team = await stopsAfter(startTeam(machine, { env, args }));
    const admin = (...words) => succeeds(home.runWith({ env }, 'admin', ...words, '--data', team.data, '--json'));
    const keyAt = async ({ url }) => (await createClient({ url, token: team.admin.token }).getSigningKey()).fingerprint;
    const login = () => succeeds(project.run('login', team.url, '--token', team.admin.token, '--json'));
    for (const name of ['notes', 'later']) await team.publish(name);

    const { signingKey } = (await login()).json();
    const [{ signature }] = (await succeeds(project.run(...add('notes'), '--json'))).json();
    expect(signature).toEqual({ status: 'valid', signer: { name: 'the team server', id: signingKey } });
    await succeeds(project.run('verify', '.claude/skills/notes'));

    await admin('rotate-key');
    await admin('backup', home.join('backup.gz'));
    const restored = {
      env: { SKILLMOAT_KEY: home.readJson(`${team.data}/keys.json`).keys[0] },
      data: home.join('restored'),
      args,
    };
    await succeeds(home.runWith({ env: restored.env }, 'admin', 'restore', '-y', 'backup.gz', '--data', restored.data));
    expect(await keyAt(await stopsAfter(serve(machine, restored)))).toBe(signingKey);
    const replica = await stopsAfter(serve(machine, { env, args }));
    expect(await keyAt(replica)).toBe(signingKey);

    const { fingerprint } = (await admin('rotate-signing-key')).json();
    expect(await keyAt(replica)).toBe(fingerprint);
    expect((await exits(3, project.run(...add('later'), '--force'))).stderr).toContain('and now uses');
    expect((await login()).stderr).toContain('accepted from now on');
    await succeeds(project.run(...add('later')));
  });
});

test('with no login the first key is held, and a missing or misplaced signature is refused', async () => {
  const machine = scratch();
  const team = await stopsAfter(startTeam(machine, { args }));
  for (const name of ['old', 'first', 'second']) await team.publish(name);
  let reroute = (path) => path.replace(/signature$/, 'route-of-a-later-release');
  const between = createServer(async (request, response) => {
    const answer = await fetch(team.url + reroute(request.url), {
      headers: { authorization: request.headers.authorization },
    });
    response
      .writeHead(answer.status, { 'content-type': answer.headers.get('content-type') })
      .end(Buffer.from(await answer.arrayBuffer()));
  });
  await once(between.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void between.close());
  const env = { SKILLMOAT_URL: `http://127.0.0.1:${between.address()['port']}`, SKILLMOAT_TOKEN: team.admin.token };
  const adding = (name) => machine.project.runWith({ env }, ...add(name), '--json');
  const asOldServer = reroute;

  expect((await succeeds(adding('old'))).json()[0].signature).toBeUndefined();
  reroute = (path) => path;
  expect((await succeeds(adding('first'))).json()[0].signature.status).toBe('valid');
  reroute = asOldServer;
  expect((await exits(3, adding('second'))).stderr).toContain('now signs nothing');
  reroute = (path) => path.replace('second/versions/1/signature', 'first/versions/1/signature');
  expect((await exits(3, adding('second'))).stderr).toContain('is for first@1');
});

test("the server signs only what is approved, and checks a version's own signature by the team's policy", async () => {
  const machine = scratch();
  const team = await stopsAfter(startTeam(machine, { args }));
  const { api } = team.admin;
  const keys = authorityIn(`${machine.root}/keys`);
  keys.key('acme');
  const draft = machine.folder('notes', { 'SKILL.md': skillText('notes') });
  await sign(team.context, { paths: [draft.path], key: keys.path('acme.key') });
  const params = { name: 'notes', version: 1 };
  await api.submitSkill({
    params,
    body: await skillArchive('notes', { 'skill.oms.sig': draft.read('skill.oms.sig') }),
  });

  expect(await refusal(api.getSkillSignature({ params }))).toBe('409 not_approved');
  expect((await api.getSkillSigner({ params })).status).toBe('untrusted');
  const trusting = (key) => api.setPolicy({ body: { policy: { signers: [{ source: 'team:*', keys: [key] }] } } });
  for (const key of [keys.path('acme.pub'), keys.text('acme.key')])
    expect(await refusal(trusting(key))).toBe('422 invalid_policy');
  await trusting(keys.text('acme.pub'));
  expect((await api.getSkillSigner({ params })).status).toBe('valid');

  await api.approveSkill({ params });
  await api.revokeSkill({ params, body: { reason: 'Outdated' } });
  expect(await refusal(api.getSkillSignature({ params }))).toBe('410 revoked');
});

test('what release 0.1.0 approved is signed, with one key whether its data is opened or restored', async () => {
  const machine = scratch();
  const { database, keys, answers } = JSON.parse(readFileSync('test/released/0.1.0.json', 'utf8')).server;
  const files = { 'skillmoat.db': gunzipSync(Buffer.from(database, 'base64')), 'keys.json': keys };
  const [version] = answers.versions.find(([, , status]) => status === 'approved');
  const signingKeys = new Set();
  for (const name of ['upgraded', 'put-back']) {
    const team = await stopsAfter(startTeam(machine, { data: machine.folder(name, files).path, args }));
    signingKeys.add(
      (await team.admin.api.getSkillSignature({ params: { name: 'release-notes', version } })).fingerprint,
    );
  }
  expect(signingKeys.size).toBe(1);
});
