import { chmodSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { list } from '../../src/install/commands/list.ts';
import { createContext } from '../../src/settings/context.ts';
import { lacks } from '../platforms.ts';
import { both, withAcme } from '../support/acme.ts';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { backups, rehearse } from './faults.ts';

describe("someone's work", () => {
  it.each([
    ['a hand-written skill', false, ['add', 'acme/skills@pdf', '--force']],
    ['a hand-written skill', false, ['remove', 'pdf', '-y']],
    ['an edited skill', true, ['add', 'acme/skills@pdf', '--force']],
    ['an edited skill', true, ['remove', '--all']],
    ['an edited skill', true, ['install']],
  ])('survives in %s (%s) unless %j has --discard, and then in a backup', async (_what, installed, words) => {
    const { project, home } = withAcme();
    if (installed) await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
    project.write({ '.agents/skills/pdf/SKILL.md': 'my work' });
    const before = project.tree();
    expect((await exits(1, project.run(...words))).stderr).toContain('--discard');
    expect(project.tree()).toEqual(before);

    expect((await succeeds(project.run(...words, '--discard'))).stdout).toContain('is kept in');
    expect(Object.values(project.tree())).not.toContain('my work');
    expect(backups(home)).toContain('my work');
  });

  it.each([['claude-code'], ['codex']])('reaches a further agent with the edits made for %s', async (agent) => {
    const { project, statuses } = withAcme();
    const { stdout } = await succeeds(project.run('add', 'acme/skills@pdf', '-a', agent, '-y', '--json'));
    writeFileSync(`${JSON.parse(stdout)[0].path}/mine.md`, 'my work');
    await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
    for (const top of ['.agents', '.claude']) expect(project.read(`${top}/skills/pdf/mine.md`)).toBe('my work');
    expect(await statuses()).toEqual({ pdf: 'modified' });
  });

  it('leaves an edited copy in place, with its own repository, when it reaches a further agent', async () => {
    const { project } = withAcme();
    await succeeds(project.run('add', 'acme/skills@pdf', '-a', 'codex', '-y'));
    project.write({ '.agents/skills/pdf/mine.md': 'my work', '.agents/skills/pdf/.git/HEAD': 'my history' });
    await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
    expect(project.read('.claude/skills/pdf/.git/HEAD')).toBe('my history');
  });

  it.skipIf(lacks('fileModes'))('keeps private files private through a merge', async () => {
    const { project, acme } = withAcme();
    await succeeds(project.run('add', 'acme/skills@pdf', '-a', 'codex', '-y'));
    const at = (path) => project.join('.agents/skills/pdf', path);
    const othersMay = (path) => statSync(at(path)).mode & 0o077;
    project.write({ '.agents/skills/pdf/.env': 'KEY=1', '.agents/skills/pdf/auth/token': '2' });
    chmodSync(at('.env'), 0o600);
    chmodSync(at('auth'), 0o700);
    const before = othersMay('SKILL.md');
    acme.commit({ 'skills/pdf/new.md': 'new' });
    await succeeds(project.run('update', '--merge', '-y'));
    expect(['.env', 'auth/token', 'SKILL.md', 'new.md'].map(othersMay)).toEqual([0, 0, before, before]);
  });

  it.skipIf(lacks('fileModes'))('is no more open in its copy than in the folder that it came from', async () => {
    const { project } = withAcme();
    project.write({ 'mine/SKILL.md': skillText('mine'), 'mine/.env': 'KEY=1' });
    chmodSync(project.join('mine/.env'), 0o600);
    await succeeds(project.run('add', './mine', '-a', 'codex', '-y'));
    expect(statSync(project.join('.agents/skills/mine/.env')).mode & 0o077).toBe(0);
  });

  it('names a link as the reason that a merge cannot go on', async () => {
    const { project, acme } = withAcme();
    await succeeds(project.run('add', 'acme/skills@pdf', '-a', 'codex', '-y'));
    project.write({ '.agents/skills/pdf/mine.md': link('SKILL.md') });
    acme.commit({ 'skills/pdf/new.md': 'new' });
    expect((await exits(3, project.run('update', '--merge', '-y'))).stdout).toContain('only plain files, not mine.md');
  });

  it.each([[[]], [['-g']]])(
    'in the home folder, `remove %s` leaves the copy that the other lock has too',
    async (flags) => {
      const { home } = withAcme();
      const other = flags.length > 0 ? [] : ['-g'];
      for (const scope of [flags, other]) await succeeds(home.run('add', 'acme/skills@pdf', '-y', ...scope));
      await succeeds(home.run('remove', 'pdf', '-y', ...flags));
      expect((await home.run('list', '--json', ...other)).json()).toMatchObject([{ name: 'pdf', status: 'ok' }]);
      await succeeds(home.run('remove', 'pdf', '-y', ...other));
      expect(home.has('.agents/skills/pdf')).toBe(false);
    },
  );
});

it('lands every one of 16 parallel commands, from an empty cache', async () => {
  const names = Array.from({ length: 14 }, (_, index) => `skill-${index}`);
  const { project, entry, statuses } = withAcme(
    Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillText(name)])),
  );
  const commands = [...names.map((name) => [name, ...both]), ['pdf', '-a', 'roo'], ['pdf', '-a', 'claude-code']];
  await Promise.all(commands.map((words) => succeeds(project.run('add', 'acme/skills', '-y', '-s', ...words))));
  expect(await statuses()).toEqual(Object.fromEntries([...names, 'pdf'].map((name) => [name, 'ok'])));
  expect(entry('pdf').agents).toEqual(['claude-code', 'roo']);
});

describe('an interrupted transaction', () => {
  /** An `add` that replaces an edited skill, turns a copy into a link and installs a new skill. */
  async function prepare() {
    const { machine, project, home } = withAcme();
    const source = machine.folder('source', { 'a/SKILL.md': skillText('a'), 'a/old.md': 'old' });
    await succeeds(project.run('add', source.path, '-a', 'claude-code', '-y'));
    project.write({ '.claude/skills/a/mine.md': 'my work' });
    source.write({ 'a/old.md': null, 'a/new.md': 'new', 'b/SKILL.md': skillText('b') });
    const words = ['add', source.path, ...both, '-y', '--discard'];
    await succeeds(project.run(...words, '--dry-run'));

    const { old, fresh, steps, reset, withFault } = await rehearse(machine, words);
    /** Any next command settles it: all is old or all is new, and the edit is somewhere. */
    const settle = async () => {
      await list(createContext({ cwd: project.path, env: machine.env }));
      const isNew = project.read('skills-lock.json') === fresh['skills-lock.json'];
      expect(project.tree()).toEqual(isNew ? fresh : old);
      expect(isNew ? backups(home) : Object.values(old)).toContain('my work');
      return isNew;
    };
    return { project, home, words, steps, reset, withFault, settle };
  }

  it.each(['kill', 'full'])(
    'leaves all old or all new after %s at each step',
    async (fault) => {
      const { words, steps, reset, withFault, settle } = await prepare();
      const endings = new Set();
      for (let step = 1; step <= steps; step++) {
        reset();
        const { code, stderr } = await withFault({ FAULT: `${fault}:${step}` }, ...words);
        expect(stderr).toMatch(code === 1 ? 'the disk is full' : '');
        endings.add(await settle());
      }
      expect(endings).toEqual(new Set([false, true]));
    },
    300_000,
  );

  it('survives any fault in the transaction followed by a kill in its recovery', async () => {
    const { words, steps, reset, withFault, settle } = await prepare();
    const faults = fc.tuple(
      fc.constantFrom('kill', 'EIO'),
      fc.integer({ min: steps - 16, max: steps }),
      fc.integer({ min: 3, max: 12 }),
    );
    await fc.assert(
      fc.asyncProperty(faults, async ([fault, first, second]) => {
        reset();
        await withFault({ FAULT: `${fault}:${first}` }, ...words);
        await withFault({ FAULT: `kill:${second}` }, 'list');
        await settle();
      }),
      { numRuns: 15, endOnFailure: true },
    );
  }, 300_000);

  it('keeps work that was done on a half-installed skill', async () => {
    const { project, home, words, steps, reset, withFault, settle } = await prepare();
    const isHalfWay = () => project.has('.agents/skills/a') && !project.read('skills-lock.json').includes('"b"');
    for (let step = steps; !isHalfWay() && step > 0; step--) {
      reset();
      await withFault({ FAULT: `kill:${step}` }, ...words);
    }
    project.write({ '.agents/skills/a/later.md': 'later work' });
    expect(await settle()).toBe(false);
    expect(backups(home)).toContain('later work');
  });
});

it('refetches what is damaged in the cache', async () => {
  const { project, home, acme } = withAcme();
  await succeeds(project.run('add', 'acme/skills', '-y'));
  for (const pattern of [/\.pack$/, /\.idx$/, /shallow$/, /config$/, /HEAD$/, /./]) {
    const damaged = Object.keys(home.tree('.cache')).filter((path) => pattern.test(path));
    home.folder('.cache').write(Object.fromEntries(damaged.map((path) => [path, 'garbage'.repeat(40)])));
    project.write({ '.agents': null });
    await succeeds(project.run('install'));
    await succeeds(project.run('check'));
    expect(project.tree('.agents/skills/pdf')).toEqual(acme.tree('skills/pdf'));
  }
});
