import { isDeepStrictEqual } from 'node:util';
import { expect, it } from 'vitest';
import { list } from '../../src/install/commands/list.ts';
import { createContext } from '../../src/settings/context.ts';
import { both, withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { backups, rehearse } from './faults.ts';

const pdf = (first, last) => skillText('pdf', { body: `# pdf\n\n${first}\ntwo\nthree\nfour\n${last}\n` });

async function installed() {
  const world = withAcme();
  await succeeds(world.project.run('add', 'acme/skills', ...both, '-y'));
  return world;
}

async function outdated() {
  const world = await installed();
  world.acme.commit({ 'skills/pdf/SKILL.md': pdf('ONE', 'five') });
  return world;
}

const edited = (prepare) => async () => {
  const world = await prepare();
  world.project.write({ '.agents/skills/pdf/SKILL.md': pdf('one', 'my work') });
  return world;
};

/** A teammate updated one skill and removed the other, and only the lock came over. */
async function pulled() {
  const world = await outdated();
  const theirs = world.machine.repository('theirs');
  await succeeds(theirs.run('add', 'acme/skills@pdf', ...both, '-y'));
  world.project.write({ 'skills-lock.json': theirs.read('skills-lock.json') });
  return world;
}

async function upgradedPackage() {
  const world = withAcme();
  const kit = world.project.folder('node_modules/kit');
  world.project.write({ 'package.json': '{"dependencies": {"kit": "*"}}' });
  kit.write({ 'package.json': '{"name": "kit", "version": "1.0.0"}', 'skills/a/SKILL.md': skillText('a') });
  await succeeds(world.project.run('sync', ...both, '-y'));
  kit.write({ 'skills/a': null, 'skills/b/SKILL.md': skillText('b') });
  return world;
}

it.each([
  [['install'], pulled],
  [['update', '-y'], outdated],
  [['update', '-y', '--merge'], edited(outdated)],
  [['remove', '--all', '--discard'], edited(installed)],
  [['sync', ...both, '-y'], upgradedPackage],
])(
  '%j killed at each step leaves all old or all new, and loses no edit',
  async (words, prepare) => {
    const { machine, project, home } = await prepare();
    await succeeds(project.run(...words, '--dry-run'));
    const { old, fresh, steps, reset, withFault } = await rehearse(machine, words);
    const holdsWork = (texts) => JSON.stringify(texts).includes('my work');
    const endings = new Set();
    for (let step = 1; step <= steps; step++) {
      reset();
      expect((await withFault({ FAULT: `kill:${step}` }, ...words)).signal).toBe('SIGKILL');
      await list(createContext({ cwd: project.path, env: machine.env }));
      const isNew = isDeepStrictEqual(project.tree(), fresh);
      endings.add(isNew);
      expect(project.tree()).toEqual(isNew ? fresh : old);
      expect(holdsWork([project.tree(), backups(home)])).toBe(holdsWork(old));
      if (!isNew && step % 5 === 0) await succeeds(project.run(...words));
      if (step % 5 === 0) expect(project.tree()).toEqual(fresh);
    }
    expect(endings).toEqual(new Set([false, true]));
  },
  300_000,
);

async function withSettings(...first) {
  const { machine, project, home } = await installed();
  project.write({ '.claude/settings.local.json': '{\n  "env": { "MINE": "1" }\n}\n' });
  home.write({ '.codex/config.toml': '# mine\nmodel = "x"\n' });
  if (first.length > 0) await succeeds(project.run(...first));
  return machine;
}

async function packedBefore() {
  const machine = scratch();
  machine.project.write({ 'skills/a/SKILL.md': skillText('a'), 'skills/withdrawn/SKILL.md': skillText('withdrawn') });
  await succeeds(machine.project.run('pack'));
  machine.project.write({ 'skills/a/more.md': 'more', 'skills/withdrawn': null });
  return machine;
}

it.each([
  [['disable', 'pdf'], withSettings],
  [['enable', 'pdf'], () => withSettings('disable', 'pdf')],
  [['init', 'notes'], scratch],
  [['pack'], packedBefore],
])(
  '%j killed at each step leaves each file whole, and a second run finishes and leaves no draft',
  async (words, prepare) => {
    const machine = await prepare();
    const { project, home } = machine;
    const files = () => ({ ...project.tree(), ...home.folder('.codex').tree() });
    const old = files();
    const { steps, reset, withFault } = await rehearse(machine, words);
    const fresh = files();
    expect(fresh).not.toEqual(old);
    for (let step = 1; step <= steps; step++) {
      reset();
      expect((await withFault({ FAULT: `kill:${step}` }, ...words)).signal).toBe('SIGKILL');
      const now = files();
      for (const path of Object.keys({ ...old, ...fresh })) expect([old[path], fresh[path]]).toContainEqual(now[path]);
      await succeeds(project.run(...words));
      expect(files()).toEqual(fresh);
    }
  },
  300_000,
);
