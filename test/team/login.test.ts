import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serverUrl } from '../../src/settings/team-credentials.ts';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { redirect, startSite } from '../support/site.ts';
import { skipWithout } from '../support/skip.ts';
import { answer, sharedTeam } from './teammate.ts';

const team = sharedTeam();
const credentials = '.config/skillmoat/credentials.json';

async function deviceLogin(home, member, approve) {
  const { output, done } = home.start(process.execPath, [programs.skillmoat, 'login', team.url]);
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toMatch(/shows \w{4}-\w{4}/);
  const [, userCode] = /shows (\S+)/.exec(output.stderr);
  expect(output.stderr).toContain(`${team.url}/device?code=${userCode}`);
  await member.api.decideDeviceLogin({ params: { userCode }, body: { approve } });
  return done;
}

test('a device login keeps a private token, and logout revokes it', async () => {
  skipWithout('fileModes');
  const [{ home }, ada] = [scratch(), await team.member()];
  const { stdout, stderr } = await succeeds(deviceLogin(home, ada, true));
  expect(stdout).toBe(`Signed in to ${team.url} as ${ada.email}\n`);
  const { token } = home.readJson(credentials);
  expect(stdout + stderr).not.toContain(token);
  expect(statSync(home.join(credentials)).mode & 0o777).toBe(0o600);
  await succeeds(home.run('account', 'list'));

  expect((await succeeds(home.run('logout', '--json'))).json()).toEqual({ url: team.url, revoked: true });
  expect((await exits(1, home.run('account', 'list'))).stderr).toContain('not signed in');
  const env = { SKILLMOAT_URL: team.url, SKILLMOAT_TOKEN: token };
  expect((await exits(1, home.runWith({ env }, 'account', 'list'))).stderr).toContain('does not accept your token');
});

test('a denied login and a wrong token store nothing', async () => {
  const { home } = scratch();
  expect((await exits(1, deviceLogin(home, await team.member(), false))).stderr).toContain('was denied');
  await exits(1, home.run('login', team.url, '--token', 'smt_wrong'));
  await exits(2, home.run('login', team.url, '--token', 'two\nlines'));
  expect(home.has(credentials)).toBe(false);
});

test('a token from standard input mends a damaged file, and stays valid after logout', async () => {
  skipWithout('fileModes');
  const [{ home }, ada] = [scratch(), await team.member()];
  home.write({ [credentials]: '{"version": 1, "url' });
  expect((await exits(1, home.run('account', 'list'))).stderr).toContain('credentials.json');
  const mended = home.runWith({ input: `${ada.token}\r\n` }, 'login', `${team.url}/`, '--token', '-');
  expect((await succeeds(mended)).stderr).toContain('cannot be read');
  expect(statSync(home.join(credentials)).mode & 0o777).toBe(0o600);
  expect((await succeeds(home.run('logout', '--json'))).json().revoked).toBe(false);
  expect((await ada.api.getMe()).email).toBe(ada.email);
});

test('neither SKILLMOAT_URL nor a lock sends the stored token to another server', async () => {
  const [{ home, project }, ada, other] = [scratch(), await team.member(), await startSite()];
  await succeeds(home.run('login', team.url, '--token', ada.token));
  await team.publish('pinned');
  await succeeds(project.run('add', 'team:pinned', '-y'));
  const lock = project.readJson('skills-lock.json');
  Object.assign(lock.skills.pinned, { sourceUrl: other.url, sourceBaseUrl: other.url });
  project.write({ 'skills-lock.json': JSON.stringify(lock), '.env': `SKILLMOAT_URL=${other.url}\n` });
  await succeeds(project.run('check'));
  expect(other.requests).toEqual([]);

  await exits(1, project.runWith({ env: { SKILLMOAT_URL: other.url } }, 'check'));
  expect(other.requests.length).toBeGreaterThan(0);
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test('a redirect to another origin goes without the token', async () => {
  const other = await startSite({ '/list': answer({ items: [], next: null }) });
  const server = await startSite({ '/api/v1/account/skills': redirect(`${other.url}/list`) });
  const env = { SKILLMOAT_URL: server.url, SKILLMOAT_TOKEN: 'smt_made_up' };
  await succeeds(scratch().home.runWith({ env }, 'account', 'list'));
  expect([server, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
    'Bearer smt_made_up',
    undefined,
  ]);
});

test('without a server, add loads none of the client', async () => {
  const machine = scratch();
  const source = machine.folder('source', { 'SKILL.md': skillText('plain') });
  // The launcher loads chunks by itself, so `require.cache` does not list them.
  const spy = `
    const fs = require('fs'), { readFileSync } = fs, chunks = new Set();
    fs.readFileSync = (path, ...rest) => (String(path).endsWith('.cjs') && chunks.add(path), readFileSync(path, ...rest));
    const isClient = (path) => readFileSync(path, 'utf8').includes('/api/v1/' + 'policy');
    process.on('exit', () => console.error('client', [...chunks].some(isClient)));`;
  const preload = { NODE_OPTIONS: `--require ${machine.folder('spy', { 'spy.cjs': spy }).join('spy.cjs')}` };
  const add = (env) => succeeds(machine.project.runWith({ env: { ...preload, ...env } }, 'add', source.path, '-y'));
  expect((await add({})).stderr).toContain('client false');
  expect((await add(team.admin.env)).stderr).toContain('client true');
});

test.each([
  [' Skills.Example.invalid/ ', 'https://skills.example.invalid'],
  ['localhost:4000', 'http://localhost:4000'],
  ['https://example.invalid:443/moat//', 'https://example.invalid/moat'],
])('the address %s is read as %s', (typed, url) => expect(serverUrl(typed)).toBe(url));

test.each(['ftp://example.invalid', 'https://a:b@example.invalid', 'two words'])('%s is no address', (typed) =>
  expect(() => serverUrl(typed)).toThrow("not a server's address"),
);

test.each([
  ['text/html', '<p>Welcome'],
  ['application/json', '{}'],
])('a site that answers with %s is named as the wrong address, and is hung up on', async (type, text) => {
  // It keeps each connection for good, so the command ends only if it hangs up itself.
  const site = createServer((_, response) => response.setHeader('content-type', type).end(text));
  site.keepAliveTimeout = 0;
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const { stderr } = await exits(
    1,
    scratch().home.run('login', `http://127.0.0.1:${(site.address() as AddressInfo).port}`),
  );
  expect(stderr).toContain("not as a Skillmoat server does\nhint: check the server's address");
});

test("the address of one of the server's pages is answered with the server's own", async () => {
  const { stderr } = await exits(2, scratch().home.run('login', `${team.url}/account`));
  expect(stderr).toContain(`skillmoat login ${team.url}\``);
});
