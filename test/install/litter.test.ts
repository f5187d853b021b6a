import { expect, it } from 'vitest';
import { digestOf } from '../../src/skill/digest.ts';
import { readFolderBundle } from '../../src/skill/tree/read-bundle.ts';
import { withAcme } from '../support/acme.ts';
import { exits, succeeds } from '../support/scratch.ts';

const shipped = { 'scripts/__pycache__/setup.sh': 'echo set up\n', '.DS_Store': '\0\0\0\x01Bud1 shipped' };
const leftByUse = { 'scripts/__pycache__/split.cpython-312.pyc': 'x', 'scripts/.DS_Store': '\0\0\0\x01Bud1' };

async function installed() {
  const world = withAcme(
    Object.fromEntries(Object.entries(shipped).map(([path, text]) => [`skills/pdf/${path}`, text])),
  );
  await succeeds(world.project.run('add', 'acme/skills@pdf', '--force'));
  return { ...world, skill: world.project.folder('.agents/skills/pdf') };
}

it.each(Object.keys(shipped))('sees that a shipped %s was altered', async (path) => {
  const { project, skill, statuses, entry } = await installed();
  const scanned = async () => (await project.run('scan', skill.path, '--json')).json()[0].digest;
  expect(await scanned()).toBe(entry('pdf').digest);
  skill.write({ [path]: `${shipped[path]}\necho altered\n` });
  expect(await scanned()).not.toBe(entry('pdf').digest);
  expect(await statuses()).toEqual({ pdf: 'modified' });
  expect((await exits(1, project.run('check'))).stdout).toContain(path);
  await exits(1, project.run('install', '--frozen'));
  await succeeds(project.run('install', '--discard'));
  expect(skill.read(path)).toBe(shipped[path]);
});

it('overlooks what use leaves and what a clone lacks, but no other file in __pycache__', async () => {
  const { project, skill, statuses } = await installed();
  skill.write({ ...leftByUse, '.DS_Store': null });
  await succeeds(project.run('check'));
  skill.write({ 'scripts/__pycache__/planted.sh': 'echo planted\n' });
  expect(await statuses()).toEqual({ pdf: 'modified' });
});

it('restores and compares an entry that release 0.1.0 wrote', async () => {
  const { project, skill, statuses, entry } = await installed();
  const { files } = await readFolderBundle(skill.path);
  const installedDigest = digestOf(files.filter(({ path }) => !(path in shipped)));
  const pdf = { ...entry('pdf'), installedDigest, shippedLitter: undefined };
  const lock = JSON.stringify({ version: 1, skills: { pdf } });
  project.write({ 'skills-lock.json': lock, '.agents': null });
  await succeeds(project.run('install', '--frozen'));
  skill.write({ 'scripts/__pycache__/split.cpython-312.pyc': 'x' });
  expect([await statuses(), project.read('skills-lock.json')]).toEqual([{ pdf: 'ok' }, lock]);
  skill.write({ 'scripts/__pycache__/setup.sh': 'echo altered\n' });
  expect(await statuses()).toEqual({ pdf: 'modified' });
  await exits(1, project.run('install', '--frozen'));
});

it.each(['pdf', 'deck'])(
  'sees shipped litter altered under an entry of release 0.1.0, installed as %s',
  async (name) => {
    const [finders, bytecode] = ['\0\0\0\x01Bud1', 'scripts/__pycache__/old.cpython-39.pyc'];
    const litter = { '.DS_Store': `${finders}one`, [bytecode]: 'abcd\0\0\0\0one', '__pycache__/notes.txt': 'Notes.\n' };
    const { project, home, statuses, entry } = withAcme(
      Object.fromEntries(Object.entries(litter).map(([path, content]) => [`skills/pdf/${path}`, content])),
    );
    await succeeds(project.run('add', 'acme/skills@pdf', '--as', name, '--force'));
    const skill = project.folder(`.agents/skills/${name}`);
    const { files } = await readFolderBundle(skill.path);
    const installedDigest = digestOf(files.filter(({ path }) => !(path in litter)));
    const skills = { [name]: { ...entry(name), installedDigest, shippedLitter: undefined } };
    project.write({ 'skills-lock.json': JSON.stringify({ version: 1, skills }) });
    const scanned = async () => (await project.run('scan', '--json')).json()[0].digest;
    const untouched = await scanned();
    expect(await statuses()).toEqual({ [name]: 'ok' });

    skill.write({ 'scripts/__pycache__/new.cpython-312.pyc': 'abcd\0\0\0\0new' });
    await succeeds(project.run('check', '--offline'));
    expect(await scanned()).toBe(untouched);
    for (const path of ['.DS_Store', bytecode]) {
      skill.write({ [path]: `${litter[path]}, altered` });
      expect(await scanned()).not.toBe(untouched);
      home.write({ '.cache': null });
      expect(await scanned()).not.toBe(untouched);
      expect((await exits(1, project.run('check'))).stdout).toContain(`modified .agents/skills/${name}/${path}`);
      skill.write({ [path]: litter[path] });
    }
  },
);
