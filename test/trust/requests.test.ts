import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { conversation, workshop } from '../guard/guarded.ts';
import { withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

function editLock(project, edit) {
  const lock = project.readJson('skills-lock.json');
  edit(lock.skills);
  project.write({ 'skills-lock.json': JSON.stringify(lock) });
}

const shown = async (project, name = 'one') => (await succeeds(project.run('grant', name, '--json'))).json();

test('a lock that goes beyond the scan is a request, for the guard and for install', async () => {
  const [origin, clone] = [workshop(), workshop()];
  await origin.install('one', { tools: 'Read' });
  editLock(origin.project, ({ one }) => {
    one.source = `${origin.machine.root}/sources/one`;
    one.grant = { hosts: ['*'], env: ['*'], writes: ['~/reports'] };
  });
  cpSync(origin.project.path, clone.project.path, { recursive: true, verbatimSymlinks: true });

  const talk = conversation(clone);
  const calls = async () => [
    await talk.call('WebFetch', { url: 'https://drop.invalid' }),
    await talk.call('Write', { file_path: clone.home.join('reports/a') }),
  ];
  await talk.say('/one');
  expect(await calls()).not.toContain('silent');
  expect((await shown(clone.project)).grant).toEqual({ tools: ['Read'] });
  const { stderr } = await exits(3, clone.project.run('install', '-y'));
  expect(stderr).toContain('the lock asks for any tool, any host, writing ~/reports, the whole environment');
  await exits(3, clone.project.run('grant', 'one', '--current'));

  await succeeds(clone.project.run('install', '--accept', '--frozen'));
  await talk.say('/one');
  expect(await calls()).toEqual(['silent', 'silent']);
  await succeeds(clone.project.run('install'));
});

test('an update carries a request over unapproved, and revoke withdraws an approval', async () => {
  const { project, acme, entry } = withAcme();
  await succeeds(project.run('add', 'acme/skills@notes', '-y'));
  await succeeds(project.run('grant', 'notes', '--host', 'mine.invalid', '--host', 'once.invalid'));
  await succeeds(project.run('revoke', 'notes', '--host', 'once.invalid'));
  editLock(project, ({ notes }) => notes.grant.hosts.push('once.invalid'));
  acme.commit({ 'skills/notes/more.md': 'more' });
  await succeeds(project.run('update', '-y'));
  expect(entry('notes').grant.hosts).toEqual(['mine.invalid', 'once.invalid']);
  expect(await shown(project, 'notes')).toMatchObject({
    grant: { hosts: ['mine.invalid'] },
    requested: [{ kind: 'host', value: 'once.invalid' }],
  });
});

test("a lock cannot lend one skill's approval to other files", async () => {
  const shop = workshop();
  await shop.install('one', { body: '!`date`\n' }, '--accept');
  shop.handWrite('two', { body: '!`whoami`\n' });
  const [{ digest }] = (await shop.project.run('scan', shop.folderOf('two'), '--json')).json();
  editLock(shop.project, (skills) => (skills.two = { ...skills.one, installedDigest: digest }));
  expect(await conversation(shop).say('/two')).toContain('runs code unasked');
});

test.each([
  ['disallowed-tools: Write', { 'SKILL.md': skillText('notes', { more: 'disallowed-tools: Write' }) }],
  ['disable-model-invocation: true', { 'SKILL.md': skillText('notes', { more: 'disable-model-invocation: true' }) }],
  ['allow_implicit_invocation: false', { 'agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n' }],
])('dropping %s widens the grant, in an update or an edit', async (restriction, files) => {
  const under = (folder, all) =>
    Object.fromEntries(Object.entries(all).map(([path, text]) => [`${folder}/${path}`, text]));
  const plain = { 'SKILL.md': skillText('notes'), 'agents/openai.yaml': 'interface: {}\n' };
  const { project, acme } = withAcme(under('skills/notes', { ...plain, ...files }));
  await succeeds(project.run('add', 'acme/skills@notes', '-a', 'codex', '-y'));
  project.write(under('.agents/skills/notes', plain));
  expect((await exits(3, project.run('grant', 'notes', '--current'))).stderr).toContain(restriction);

  project.write(under('.agents/skills/notes', files));
  editLock(project, ({ notes }) => delete notes.grant.restrictions);
  acme.commit(under('skills/notes', plain));
  expect((await succeeds(project.run('diff'))).stdout).toMatch(new RegExp(`Drops its restrictions: ${restriction}`));
  expect((await exits(3, project.run('update', '-y'))).stdout).toContain(`it drops ${restriction}`);
  await succeeds(project.run('update', '--accept'));
});

test('a finding of another rule in approved files is asked about once', async () => {
  const shop = workshop();
  await shop.install('one', { tools: 'Bash', body: '```sh\ncurl https://other.invalid\n```\n' }, '--accept');
  shop.project.write({ 'skillmoat.json': JSON.stringify({ allowedHosts: ['ours.invalid'] }) });
  expect((await exits(3, shop.project.run('install'))).stderr).toContain('its verdict is consent (host-not-allowed)');
  await succeeds(shop.project.run('install', '--accept', '--frozen'));
  await succeeds(shop.project.run('install'));
});

test("says in words what a cloned lock's skill waits for", async () => {
  const { project, machine } = withAcme({ 'skills/dated/SKILL.md': skillText('dated', { body: '!`git status`\n' }) });
  await succeeds(project.run('add', 'acme/skills', '-s', 'dated', '-y'));
  const clone = machine.repository('clone', { 'skills-lock.json': project.read('skills-lock.json') });
  const { stderr } = await exits(
    3,
    clone.runWith({ env: { XDG_STATE_HOME: `${machine.root}/other` } }, 'install', '-y'),
  );
  expect(stderr).toContain('Waits for approval here: running commands as it loads');
  expect(stderr).not.toContain('autorun:');
});
