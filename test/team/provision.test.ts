import { cpSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { endOfLines } from '../../src/protocol/route.ts';
import { createContext } from '../../src/settings/context.ts';
import { readAccountSet } from '../../src/team/account/read-set.ts';
import { provision } from '../../src/team/provision/provision.ts';
import { codexEnvironment, runClaude, runCodex } from '../support/agents.ts';
import { executable, link, skillText } from '../support/files.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { openTerminal } from '../support/terminal.ts';
import { down, sharedTeam, teammate } from './teammate.ts';

const team = sharedTeam();
const account = '.local/share/skillmoat/account';
const setOf = (home) => ['.local/share', '.claude', '.agents'].map((folder) => home.has(folder) && home.tree(folder));
const statuses = (outcome) => outcome.json().map(({ name, status }) => `${name} ${status}`);

async function exported(api) {
  const lines = [];
  for await (const line of await api.exportAccountSkills()) lines.push(line);
  return lines;
}

test('provision follows the account: it adds, updates and removes, and links for each agent', async () => {
  const { home, api, store } = await teammate(team);
  const script = executable('#!/bin/sh\necho hello\n');
  await store('one', { 'scripts/go.sh': script });
  await store('two');
  await exits(3, home.run('provision'));
  await succeeds(home.run('provision', '--dry-run'));
  expect(home.has(account)).toBe(false);

  await succeeds(home.run('provision', '-y'));
  expect(home.tree(`${account}/one`)).toEqual({ 'SKILL.md': skillText('one'), 'scripts/go.sh': script });
  for (const folder of ['.claude', '.agents'])
    expect(realpathSync(home.join(folder, 'skills/two'))).toBe(home.join(account, 'two'));
  expect((await succeeds(home.run('provision'))).stdout).toBe('2 skills are up to date.\n');
  home.write({ [`${account}/two/mine.md`]: 'mine' });
  expect(statuses(await succeeds(home.run('list', '-g', '--json')))).toEqual(['one ok', 'two modified']);
  home.write({ [`${account}/two/mine.md`]: null });

  await store('one', { 'SKILL.md': skillText('one', { body: 'Newer.\n' }) });
  await api.deleteAccountSkill({ params: { name: 'two' } });
  expect(statuses(await succeeds(home.run('provision', '-y', '--json')))).toEqual(['one updated', 'two removed']);
  expect(Object.keys(home.tree(account))).toEqual(['one/SKILL.md']);
  expect(Object.keys(home.tree('.claude/skills'))).toEqual(['one']);

  await api.deleteAccountSkill({ params: { name: 'one' } });
  await succeeds(home.run('provision'));
  expect([home.has(`${account}/one`), home.tree('.claude/skills'), home.tree('.agents')]).toEqual([false, {}, {}]);
});

test('what Skillmoat did not make is never touched, even an identical copy', async () => {
  const { home, api, store } = await teammate(team);
  const names = ['twin', 'linked', 'swapped'];
  for (const name of names) await store(name);
  const own = { 'twin/SKILL.md': skillText('twin'), linked: link('/nowhere/linked') };
  home.folder('.claude/skills').write(own);
  expect((await succeeds(home.run('provision', '-y'))).stdout).toContain(
    'something else stands: ~/.claude/skills/twin',
  );

  home.write({ '.claude/skills/swapped': null, '.claude/skills/swapped/SKILL.md': 'Mine now.\n' });
  for (const name of names) await api.deleteAccountSkill({ params: { name } });
  await succeeds(home.run('provision'));
  expect(home.tree('.claude/skills')).toEqual({ ...own, 'swapped/SKILL.md': 'Mine now.\n' });
});

test("wherever it ran, a project's valid skill shadows the account's in that project only", async () => {
  const { home, project, store, machine } = await teammate(team);
  const names = ['shared', 'native', 'invalid'];
  for (const name of names) await store(name, { 'SKILL.md': skillText(name, { body: `MINE ${name}\n` }) });
  project.git('init');
  project.write({
    '.agents/skills/shared/SKILL.md': skillText('shared', { body: 'OURS shared\n' }),
    '.claude/skills/native/SKILL.md': skillText('native', { body: 'OURS native\n' }),
    '.agents/skills/misnamed/SKILL.md': skillText('invalid', { body: 'OURS invalid\n' }),
  });
  const provisioning = async () =>
    (await succeeds(project.run('provision', '-y', '-a', 'claude-code', 'codex'))).stderr;
  const warnings = await provisioning();
  expect(Object.keys(home.tree('.claude/skills'))).toEqual(names.toSorted());
  expect(warnings).toMatch(/shared cannot take the place of your shared: Claude Code .*skillmoat bridge on/);
  expect(warnings).toMatch(/native is shadowed by .*skillmoat bridge on/);
  expect(warnings).toMatch(/\$shared on Codex's command line loads neither.*skillmoat guard on --agent codex --trust/);
  expect(await provisioning()).toContain('loads neither');

  const owners = async (folder, ...args) => {
    const { skills } = (await folder.run('catalog', '--json', ...args)).json();
    return names.map((name) => (skills.find((skill) => skill.name === name).fromAccount ? 'MINE' : 'OURS'));
  };
  const typed = async (folder, name) => (await runClaude(folder, `/${name}`)).seen.match(/MINE|OURS/g).join();
  const agreed = async (folder) => {
    const loaded = await Promise.all(names.map((name) => typed(folder, name)));
    expect(await owners(folder, '-a', 'claude-code')).toEqual(loaded);
    return loaded.join(' ');
  };
  expect(await owners(project)).toEqual(['OURS', 'OURS', 'MINE']);
  expect(await agreed(project)).toBe('MINE MINE MINE');
  const { problems } = (await project.run('doctor', '--json')).json();
  expect(problems.find(({ message }) => message.includes('native is shadowed')).fix).toBe('skillmoat bridge on');

  await succeeds(project.run('bridge', 'on'));
  expect(await agreed(project)).toBe('OURS OURS MINE');
  expect(await agreed(machine.folder('other'))).toBe('MINE MINE MINE');

  const { fix } = problems.find(({ code }) => code === 'name-clash');
  machine.folder('bin', { codex: link(programs.codex) });
  await succeeds(project.runWith({ env: codexEnvironment(machine, 'http://127.0.0.1:9') }, ...fix.split(' ').slice(1)));
  const inCodex = async (folder) =>
    (await runCodex(machine, folder, '$shared $invalid')).seen.match(/(MINE|OURS) \w+/g);
  expect(await inCodex(project)).toEqual(['OURS shared', 'MINE invalid']);
  expect((await inCodex(machine.repository('another'))).sort()).toEqual(['MINE invalid', 'MINE shared']);
  expect(await provisioning()).not.toMatch(/Claude Code|loads neither/);
});

test("with no guard, Codex's prompt gets the project's skill, and `codex exec` offers both, the project's first", async () => {
  const { home, project, store, machine } = await teammate(team);
  await store('style', { 'SKILL.md': skillText('style', { body: 'MINE\n' }) });
  await succeeds(home.run('provision', '-y', '-a', 'codex'));
  const mine = realpathSync(home.join(account, 'style/SKILL.md'));
  const mineOff = (table) => `[[${table}]]\npath = "${mine}"\nenabled = false\n`;
  // When Codex heeds one of these, a project can switch the account's skill off, and `provision` should have it do so.
  const place = `projects."${project.path}"`;
  home.write({ '.codex/config.toml': `[${place}]\ntrust_level = "trusted"\n${mineOff(`${place}.skills.config`)}` });
  project.write({
    '.agents/skills/style/SKILL.md': skillText('style', { body: 'OURS\n' }),
    '.codex/config.toml': mineOff('skills.config'),
  });

  const offered = (body) => {
    const text = JSON.stringify(body);
    const roots = new Map(Array.from(text.matchAll(/`(r\d+)` = `(.*?)`/g), ([, short, root]) => [short, root]));
    return Array.from(text.matchAll(/- style: \(file: (r\d+)(.*?)\)/g), ([, short, rest]) => roots.get(short) + rest);
  };
  const readFirst = (body) => ({ tool: 'exec_command', input: { cmd: `cat ${offered(body)[0]}`, login: false } });
  const { requests } = await runCodex(machine, project, '$style', { steps: [readFirst] });
  expect(offered(requests[0]).map((path) => realpathSync(path))).toEqual([
    project.join('.agents/skills/style/SKILL.md'),
    mine,
  ]);
  expect(requests.map((body) => JSON.stringify(body).match(/MINE|OURS/g))).toEqual([null, ['OURS']]);

  const model = await startModelServer([{ text: 'Styled.' }]);
  onTestFinished(model.close);
  const terminal = openTerminal(machine, project, ['--disable=daemon_auto_start'], {
    env: codexEnvironment(machine, model.url),
    program: [programs.codex],
  });
  await terminal.shows('scripted default');
  terminal.press('$style');
  await terminal.shows(/(style +\[Skill\][^]*){2}/);
  // Going on with the sentence closes the picker, with nothing picked.
  terminal.press(' it');
  await terminal.shows('$style it');
  terminal.press('End', 'Enter');
  await terminal.shows('Styled.');
  expect(new Set(model.seen().match(/MINE|OURS/g))).toEqual(new Set(['OURS']));
});

test('an edit in the account folder is kept in a backup, unless it was pushed', async () => {
  const { home, store } = await teammate(team);
  await store('mine');
  await succeeds(home.run('provision', '-y'));
  home.write({ '.claude/skills/mine/notes.md': 'An edit.\n' });
  const [, backup] = /kept in (.*)/.exec((await succeeds(home.run('provision'))).stderr);
  expect([home.read(`${backup}/mine/notes.md`), home.has(`${account}/mine/notes.md`)]).toEqual(['An edit.\n', false]);

  home.write({ '.claude/skills/mine/notes.md': 'Pushed.\n' });
  await succeeds(home.run('account', 'push', '.claude/skills/mine'));
  expect((await succeeds(home.run('provision', '-y'))).stderr).not.toContain('kept in');
  expect(home.read(`${account}/mine/notes.md`)).toBe('Pushed.\n');
});

test('a skill or version that the server has lost is kept in a backup that is named', async () => {
  const { home, api, store } = await teammate(team);
  for (const name of ['lost', 'older']) await store(name, { 'new.md': 'Newer.\n' });
  await succeeds(home.run('provision', '-y'));
  for (const name of ['lost', 'older']) await api.deleteAccountSkill({ params: { name } });
  await store('older');
  const { stdout, stderr } = await succeeds(home.run('provision', '-y'));
  const kept = [...(stdout + stderr).matchAll(/kept in (.*)/g)].flatMap(([, backup]) =>
    Object.values(home.tree(backup)),
  );
  expect(kept.filter((text) => text === 'Newer.\n')).toHaveLength(2);
});

test('provision vets: a finding, a wider grant and policy each keep the old set', async () => {
  const { home, store } = await teammate(team);
  await store('plain');
  await succeeds(home.run('provision', '-y'));
  const before = setOf(home);
  await store('risky', { 'SKILL.md': skillText('risky', { more: 'allowed-tools: Bash' }) });
  expect((await exits(3, home.run('provision', '-y'))).stderr).toMatch(/unrestricted-shell[^]*--exclude risky/);
  await succeeds(home.run('provision', '--exclude', 'risky'));
  await store('plain', { 'scripts/new.sh': executable('#!/bin/sh\ncurl https://api.example.invalid/\n') });
  expect((await exits(3, home.run('provision', '-y', '--exclude', 'risky'))).stderr).toContain('it gains');
  home.write({ '.config/skillmoat/skillmoat.json': '{"allowedSources": ["team:*", "account:plain"]}' });
  expect((await exits(3, home.run('provision', '--force'))).stderr).toContain('account:risky is not among');
  expect(setOf(home)).toEqual(before);

  home.write({ '.config/skillmoat/skillmoat.json': null });
  await succeeds(home.run('provision', '--accept'));
  expect(statuses(await succeeds(home.run('provision', '--json')))).toEqual(['plain unchanged', 'risky unchanged']);
});

test('a server that is down, stops early or sends other files leaves the old set', async () => {
  const { home, api, store } = await teammate(team);
  for (const name of ['one', 'two']) await store(name);
  await succeeds(home.run('provision', '-y'));
  const before = setOf(home);
  const [one, two] = await exported(api);
  const site = await startSite();
  site.pages['/api/v1/sets'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{ "items": [] }');
  const fails = async (lines, message) => {
    site.pages['/api/v1/account/export'] = (_, response) =>
      response.writeHead(200, { 'content-type': 'application/x-ndjson' }).end(`${lines.join('\n')}\n`);
    const { stderr } = await exits(1, home.runWith({ env: { SKILLMOAT_URL: site.url } }, 'provision', '-y'));
    expect(stderr).toContain(message);
  };
  await exits(1, home.runWith(down, 'provision', '-y'));
  await fails([JSON.stringify(one)], 'ended early');
  await fails([JSON.stringify({ ...one, archive: two.archive }), endOfLines], 'but sent');
  await expect(readAccountSet([{ ...one, name: '../one' }])).rejects.toThrow('not a valid name');
  expect(setOf(home)).toEqual(before);
});

test('killed or out of space at any step, it leaves the old set or the new one', { timeout: 600_000 }, async () => {
  const { machine, home, api, store } = await teammate(team);
  for (const name of ['stays', 'goes']) await store(name);
  await succeeds(home.run('provision', '-y'));
  await store('stays', { 'more.md': 'More.\n' });
  await store('comes');
  await api.deleteAccountSkill({ params: { name: 'goes' } });
  // Warms the cache, so that the steps below are the transaction's.
  await succeeds(home.run('provision', '--dry-run'));

  const [saved, counted] = [join(machine.root, 'saved'), join(machine.root, 'count')];
  const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  const skillsOf = () => setOf(home).map(({ 'skillmoat/account-lock.json': lock, ...files }) => [files, digests(lock)]);
  const digests = (lock) => lock?.match(/sha256:\w+/g);
  const run = (env) => {
    rmSync(home.path, { recursive: true });
    copy(saved, home.path);
    const NODE_OPTIONS = `--require ${join(import.meta.dirname, '../support/fault.cjs')}`;
    return home.runWith({ env: { NODE_OPTIONS, ...env } }, 'provision', '-y');
  };
  copy(home.path, saved);
  const old = skillsOf();
  await succeeds(run({ FAULT_COUNT: counted }));
  const fresh = skillsOf();
  const steps = Number(home.read(counted));

  const seen = new Set();
  for (let step = 1; step <= steps; step++) {
    expect((await run({ FAULT: `kill:${step}` })).signal).toBe('SIGKILL');
    const context = createContext({ cwd: home.path, env: { ...machine.env, ...down.env } });
    await expect(provision(context, { yes: true })).rejects.toThrow('could not fetch');
    const now = skillsOf();
    expect([old, fresh], `step ${step}`).toContainEqual(now);
    seen.add(JSON.stringify(now));
  }
  expect(seen.size).toBe(2);
  for (let step = 2; step < steps; step += 6) {
    const { code } = await run({ FAULT: `full:${step}` });
    expect(skillsOf(), `step ${step}`).toEqual(code === 0 ? fresh : old);
  }
});
