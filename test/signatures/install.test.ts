import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sign } from '../../src/author/sign.ts';
import { createContext } from '../../src/settings/context.ts';
import { skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { authorityIn } from './authority.ts';

const add = ['add', 'acme/skills', '-a', 'claude-code'];

async function publisher(files = {}) {
  const machine = scratch();
  const keys = authorityIn(`${machine.root}/keys`);
  for (const name of ['acme', 'other']) keys.key(name);
  const source = machine.github('acme/skills', { 'README.md': '' });
  /** Commits these files, signed with a key if one is named. */
  const release = async (changes, key?) => {
    source.write(changes);
    if (key) await sign(createContext({ cwd: source.path, env: machine.env }), { key: keys.path(`${key}.key`) });
    source.commit();
  };
  await release({ 'skills/pdf/SKILL.md': skillText('pdf'), ...files }, 'acme');
  const policy = (rule, key) =>
    JSON.stringify({ signers: [{ source: 'ACME/*', keys: key && [keys.text(`${key}.pub`)], ...rule }] });
  return {
    ...machine,
    source,
    release,
    userTrusts: (key, rule = {}) => machine.home.write({ '.config/skillmoat/skillmoat.json': policy(rule, key) }),
    projectTrusts: (key, rule = {}) => machine.project.write({ 'skillmoat.json': policy(rule, key) }),
    locked: (name = 'pdf') => machine.project.readJson('skills-lock.json').skills[name],
  };
}

test('add names and locks the signer, and an update that changes or loses it needs --accept', async () => {
  const { project, source, release, locked } = await publisher();
  expect((await succeeds(project.run(...add, '-y'))).stderr).toMatch(/signature +untrusted: its signer, key sha256:/);
  const { signer } = locked();
  expect(signer.id).toMatch(/^sha256:[\da-f]{64}$/);

  await release({ 'skills/pdf/a.md': '1' }, 'acme');
  const { stderr } = await succeeds(project.run('update', '-y'));
  expect(stderr).toContain('skill.oms.sig modified');
  expect(stderr).not.toContain('dsseEnvelope');
  expect(locked().signer).toEqual(signer);

  await release({ 'skills/pdf/a.md': '2' }, 'other');
  expect((await exits(3, project.run('update', 'pdf', '-y'))).stderr).toContain(
    `its signer changes from ${signer.name}`,
  );
  const lock = project.readJson('skills-lock.json');
  // As release 0.1.0 wrote it.
  delete lock.skills.pdf.signer;
  project.write({ 'skills-lock.json': JSON.stringify(lock) });
  rmSync(source.join('skills/pdf/skill.oms.sig'));
  await release({});
  expect((await exits(3, project.run('update', 'pdf', '-y'))).stderr).toContain('it is no longer signed by');
  await succeeds(project.run('update', '--accept'));
  expect(locked().signer).toBeUndefined();
});

test('a signature that does not match needs consent once on each machine', async () => {
  const { project, home, release, locked } = await publisher();
  await release({ 'skills/pdf/more.md': 'Added after signing.\n' });
  const [inspected] = (await project.run('inspect', 'acme/skills', '--json')).json();
  expect(inspected).toMatchObject({ verdict: 'consent', signature: { status: 'changed' } });
  expect((await exits(3, project.run(...add, '-y'))).stderr).toContain('more.md added');
  await succeeds(project.run(...add, '--accept'));
  expect(locked().signer).toBeUndefined();
  await succeeds(project.run('install', '--frozen'));
  rmSync(home.join('.local/state'), { recursive: true });
  await exits(3, project.run('install', '--frozen'));
});

test("the source's bytes are what is checked, before --as, brought files and a patch", async () => {
  const { project, home, userTrusts, locked, release } = await publisher({
    'skills/pdf/SKILL.md': skillText('pdf', { body: 'Read [the guide](../../docs/guide.md) first.\n' }),
    'docs/guide.md': 'Guide.\n',
  });
  userTrusts('acme', { required: true });
  const [added] = (await succeeds(project.run(...add, '--skill', 'pdf', '--as', 'papers', '-y', '--json'))).json();
  expect(added.signature.status).toBe('valid');
  const { signer, brought } = locked('papers');
  expect(brought).toEqual(['docs/guide.md']);

  const copy = '.claude/skills/papers';
  project.write({ [`${copy}/ours.md`]: 'Ours.\n' });
  expect((await exits(3, project.run('verify', copy, '--json'))).json()[0].status).toBe('changed');
  await succeeds(project.run('patch', 'papers', '--accept'));
  await release({ 'skills/pdf/a.md': '1' }, 'acme');
  await succeeds(project.run('update', '--accept'));
  await succeeds(project.run('install', '--frozen'));

  rmSync(home.join('.local/state'), { recursive: true });
  await succeeds(project.run('install', '--frozen', '--accept'));
  expect((await succeeds(project.run('verify', copy))).stdout).toContain('not your skill-patches/papers.patch');
  expect(locked('papers').signer).toEqual(signer);
});

test('a project can narrow whom the user trusts, and cannot widen it', async () => {
  const { project, userTrusts, projectTrusts } = await publisher();
  const status = async () =>
    (await succeeds(project.run(...add, '-y', '--dry-run', '--json'))).json()[0].signature.status;
  const refusal = async () => (await exits(3, project.run(...add, '--force'))).stderr;

  projectTrusts('acme', { required: true });
  expect(await status()).toBe('untrusted');
  userTrusts(undefined, { required: true });
  expect(await refusal()).toContain("named only by the project's own policy");
  userTrusts('other', { required: true });
  expect(await refusal()).toContain('is not among the signers of');
  userTrusts('acme', { required: true });
  expect(await status()).toBe('valid');
  projectTrusts('other');
  expect(await refusal()).toContain('requires a trusted signature');
});

test('a required signature holds for skills that are installed already, and a lock cannot claim one', async () => {
  const { project, release, userTrusts, locked } = await publisher();
  await release({ 'skills/plain/SKILL.md': skillText('plain') });
  await succeeds(project.run(...add, '-y'));
  const lock = project.readJson('skills-lock.json');
  lock.skills.plain.signer = locked().signer;
  project.write({ 'skills-lock.json': JSON.stringify(lock) });
  expect((await exits(3, project.run('install'))).stderr).toContain('it is no longer signed by');

  userTrusts('acme', { required: true });
  const listed = (await succeeds(project.run('list', '--json'))).json();
  expect(listed.map(({ name, status }) => `${name} ${status}`)).toEqual(['pdf ok', 'plain forbidden']);
});
