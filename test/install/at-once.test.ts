import { expect, it } from 'vitest';
import { remove } from '../../src/install/commands/remove.ts';
import { update } from '../../src/install/commands/update.ts';
import type { Prompter } from '../../src/install/consent.ts';
import { placementStatuses, rehash } from '../../src/project/status.ts';
import { createContext } from '../../src/settings/context.ts';
import { both, withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';

it('lands 16 different commands at once', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j'];
  const { project, acme, entry, statuses } = withAcme(
    Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillText(name)])),
  );
  await succeeds(project.run('add', 'acme/skills', '-s', ...names.slice(0, 8), ...both, '-y'));
  acme.commit({ 'skills/a/new.md': 'new', 'skills/b/new.md': 'new' });
  const commands = [
    'update a -y',
    'update b -y',
    'remove c -y',
    'remove d -y',
    'remove e -a codex -y',
    'disable f',
    'disable g',
    'add acme/skills@h -a roo -y',
    'add acme/skills@i -y',
    'add acme/skills@j -y',
    'add acme/skills@pdf -g -y',
    'install',
    'list',
    'check h',
    'diff a',
    'cache prune',
  ];
  await Promise.all(commands.map((line) => succeeds(project.run(...line.split(' ')))));
  const ok = Object.fromEntries(['a', 'b', 'e', 'h', 'i', 'j'].map((name) => [name, 'ok']));
  expect(await statuses()).toEqual({ ...ok, f: 'disabled', g: 'disabled' });
  expect([entry('e').agents, entry('h').agents]).toEqual([['claude-code'], ['claude-code', 'codex', 'roo']]);
  await succeeds(project.run('check'));
});

it('reads a skill that is taken away while it is hashed as missing', async () => {
  const { project, entry } = await outdated();
  const vanishing = (path) => (project.write({ '.agents': null }), rehash(path));
  expect(placementStatuses(entry('pdf'), [{ path: project.join('.agents/skills/pdf') }], vanishing)).toMatchObject([
    { status: 'missing' },
  ]);
});

/** An installed skill with an update waiting, and a way to run another command while this one asks or reviews. */
async function outdated() {
  const world = withAcme();
  await succeeds(world.project.run('add', 'acme/skills@pdf', ...both, '-y'));
  world.acme.commit({ 'skills/pdf/new.md': 'new' });
  const context = createContext({ cwd: world.project.path, env: world.machine.env });
  const meanwhile =
    (...words) =>
    async () => {
      await succeeds(world.project.run(...words));
    };
  return { ...world, context, meanwhile };
}

it('does not bring back a skill that was removed during the review of its update', async () => {
  const { context, meanwhile, statuses } = await outdated();
  await update(context, { yes: true, onReview: meanwhile('remove', 'pdf', '-y') });
  expect(await statuses()).toEqual({});
});

it('does not undo a change of grant that was made during the review', async () => {
  const { context, project, entry } = await outdated();
  const narrow = () => {
    const lock = project.readJson('skills-lock.json');
    lock.skills.pdf.grant = {};
    project.write({ 'skills-lock.json': JSON.stringify(lock) });
  };
  await expect(update(context, { yes: true, onReview: narrow })).rejects.toMatchObject({ code: 'changed_meanwhile' });
  expect(entry('pdf').grant).toEqual({});
});

it('does not undo an update that landed while removing one agent was being confirmed', async () => {
  const { context, meanwhile, project } = await outdated();
  const confirm = async () => (await meanwhile('update', '-y')(), true);
  const prompter = { confirm } as unknown as Prompter;
  await expect(remove(context, { skills: ['pdf'], agents: ['codex'], prompter })).rejects.toMatchObject({
    code: 'changed_meanwhile',
  });
  expect(project.has('.agents/skills/pdf/new.md')).toBe(true);
});
