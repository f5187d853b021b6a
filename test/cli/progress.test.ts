import { expect, test } from 'vitest';
import { exclusively } from '../../src/files/exclusively.ts';
import { keyOf } from '../../src/files/hash.ts';
import { catalog, doctor, pack, scan, switchSkills, validate } from '../../src/index.ts';
import { skillText } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { openTerminal } from '../support/terminal.ts';

const spinning = (message) => new RegExp(`[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] ${message}`);

test.each([
  ['account list', 'Fetching the list'],
  ['account pull pdf', 'Fetching pdf'],
  ['account delete pdf -y', 'Deleting pdf'],
  ['find pdf --team -y', 'Searching'],
  ['login', 'Asking http'],
  ['login --token made-up', 'Signing in'],
])('on a terminal, `%s` shows that it waits for the server', async (words, message) => {
  const machine = scratch();
  const { url } = await startSite(new Proxy({}, { get: () => () => {} }));
  const env = { SKILLMOAT_URL: url, SKILLMOAT_TOKEN: 'made-up' };
  await openTerminal(machine, machine.project, words.split(' '), { env }).shows(spinning(message));
});

test('on a terminal, `bridge off` shows that it waits for a lock, and leaves no trace of that', async () => {
  const machine = scratch();
  const terminal = await exclusively(machine.home.join('.local/state/skillmoat/bridge-claims'), async () => {
    const opened = openTerminal(machine, machine.project, ['bridge', 'off']);
    await opened.shows(spinning('Waiting for another'));
    return opened;
  });
  await terminal.shows('[exit 0]');
  expect(terminal.screen()).not.toContain('Waiting');
});

test('on a terminal, `guard off` shows that it waits for a settings file', async () => {
  const machine = scratch();
  await machine.project.run('guard', 'on', '-a', 'claude-code');
  const claims = machine.home.join('.local/state/skillmoat/edits', keyOf(machine.home.join('.claude/settings.json')));
  await exclusively(claims, () => openTerminal(machine, machine.project, ['guard', 'off']).shows(spinning('Waiting')));
});

test.each([
  ['catalog', catalog, {}],
  ['doctor', doctor, {}],
  ['pack', pack, { paths: ['.agents'] }],
  ['scan', scan, {}],
  ['switchSkills', switchSkills, { names: ['one'], enabled: false }],
  ['validate', validate, {}],
])('%s reports each skill as it comes to it', async (_name, operation: (options) => Promise<unknown>, options) => {
  const { project, env } = scratch();
  for (const name of ['one', 'two']) project.write({ [`.agents/skills/${name}/SKILL.md`]: skillText(name) });
  const messages = [];
  await operation({ ...options, cwd: project.path, env, onProgress: (message) => messages.push(message) });
  expect(messages.join('\n')).toMatch(/ing one\n[^]*ing two/);
});
