import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { both, withAcme } from '../support/acme.ts';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

/** Someone else, with an empty cache and state, and only the lock. */
function teammate(machine, project) {
  const folder = machine.repository('teammate');
  folder.write({ 'skills-lock.json': project.read('skills-lock.json') });
  const env = { XDG_CACHE_HOME: `${machine.root}/their-cache`, XDG_STATE_HOME: `${machine.root}/their-state` };
  return { ...folder, run: (...args) => folder.runWith({ env }, ...args), env };
}

const editLock = (project, edit) => {
  const lock = project.readJson('skills-lock.json');
  edit(lock.skills);
  project.write({ 'skills-lock.json': JSON.stringify(lock) });
};

describe('install', () => {
  it('gives a teammate the same bytes, agents and mode after the source has moved on', async () => {
    const { machine, project, acme } = withAcme();
    await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
    acme.commit({ 'skills/pdf/SKILL.md': skillText('pdf', { body: 'newer' }) });
    await succeeds(project.run('add', 'acme/skills@notes', '-a', 'roo', 'claude-code', '--copy', '-y'));
    acme.commit({ 'skills/notes': null });

    const other = teammate(machine, project);
    const trace = `${machine.root}/trace`;
    await succeeds(other.runWith({ env: { ...other.env, GIT_TRACE: trace } }, 'experimental_install'));
    expect(other.tree()).toEqual(project.tree());
    // One request for both commits, and one for all their files.
    expect(other.read(trace).match(/built-in: git fetch/g)).toHaveLength(2);
  });

  it('works from a warm cache when the source is gone, and says so when the cache is cold', async () => {
    const { machine, project, acme } = withAcme();
    await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
    const before = project.tree();
    renameSync(acme.path, `${acme.path}.gone`);
    for (const flags of [[], ['--offline']]) {
      project.write({ '.agents': null, '.claude': null });
      await succeeds(project.run('install', ...flags));
      expect(project.tree()).toEqual(before);
    }
    await succeeds(machine.repository('new').run('add', 'acme/skills@pdf', '--offline', '-y'));
    expect((await exits(1, teammate(machine, project).run('install', '--offline'))).stderr).toContain(
      'not in the cache',
    );
  });

  it('gives the same bytes whatever has happened to the unpacked copy of a large skill', async () => {
    const { project, home } = withAcme({ 'skills/pdf/large.txt': 'words\n'.repeat(50_000) });
    await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
    const before = project.tree();
    const folder = home.join('.cache/skillmoat/unpacked');
    const file = `${folder}/${readdirSync(folder)[0]}`;
    const kept = readFileSync(file);
    for (const content of [kept, kept.subarray(0, 5), kept.subarray(0, -1), Buffer.from(kept).fill(65, 999, 1000)]) {
      writeFileSync(file, content);
      project.write({ '.agents': null });
      await succeeds(project.run('install', '--offline'));
      expect([project.tree(), readFileSync(file).equals(kept)]).toEqual([before, true]);
    }
  });

  it('brings unedited skills into line with a pulled lock, and leaves edited ones', async () => {
    const { machine, project, acme, statuses } = withAcme({ 'skills/old/SKILL.md': skillText('old') });
    await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
    const other = teammate(machine, project);
    await succeeds(other.run('install'));
    other.write({ '.agents/skills/notes/mine.md': 'my work' });

    acme.commit({ 'skills/pdf/new.md': 'new', 'skills/notes/new.md': 'new' });
    await succeeds(project.run('update', '-y'));
    await succeeds(project.run('remove', 'old', '-y'));
    other.write({ 'skills-lock.json': project.read('skills-lock.json') });

    expect((await exits(1, other.run('install', '--frozen'))).stdout).toMatch(
      /skipped +notes +\.agents\/skills\/notes has local edits/,
    );
    expect(await statuses(other)).toEqual({ notes: 'modified', pdf: 'ok' });
    expect(other.read('.agents/skills/notes/mine.md')).toBe('my work');
    expect(other.read('skills-lock.json')).toBe(project.read('skills-lock.json'));
  });

  it('fails on a digest mismatch, even with --force', async () => {
    const { project } = withAcme();
    await succeeds(project.run('add', 'acme/skills', '-y'));
    project.write({ '.agents': null });
    editLock(project, (skills) => (skills.pdf.digest = skills.notes.digest));
    expect((await exits(1, project.run('install', '--force'))).stderr).toContain('digest mismatch for pdf');
    expect(project.has('.agents')).toBe(false);
  });

  it("takes a cloned lock's approval and sensitive capabilities as a request, approved once a machine", async () => {
    const { machine, project } = withAcme({
      'skills/shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }),
    });
    await succeeds(project.run('add', 'acme/skills', '--accept'));
    editLock(project, (skills) => {
      skills.shell.approval = { verdict: 'pass' };
      skills.notes.grant.reads = ['~/.ssh/id_ed25519'];
    });
    const other = teammate(machine, project);
    const { stderr } = await exits(3, other.run('install', '-y'));
    expect(stderr).toMatch(/notes: the lock asks for reading ~\/\.ssh\/id_ed25519[^]*shell: its verdict is consent/);
    await succeeds(other.run('install', '--accept', '--frozen'));
    other.write({ '.agents': null });
    await succeeds(other.run('install'));
  });

  it.each([
    ['merge markers', '{\n<<<<<<< HEAD\n}', 'merge conflict markers'],
    ['a later version', '{"version": 2, "skills": {}}', 'has version 2'],
    ['no text', '', 'is not valid JSON'],
    [
      'a commit that is a flag',
      '{"version": 1, "skills": {"a": {"source": "a/b", "sourceType": "github", "commit": "--upload-pack=x"}}}',
      'invalid "commit"',
    ],
    [
      'a subagent that leaves its folder',
      '{"version": 1, "skills": {"a": {"source": "a/b", "sourceType": "github", "subagents": ["../.."]}}}',
      'invalid "subagents"',
    ],
  ])('leaves a lock with %s as it is', async (_what, text, message) => {
    const { project } = withAcme();
    project.write({ 'skills-lock.json': text });
    for (const words of [['install'], ['add', 'acme/skills', '--force'], ['list']])
      expect((await exits(1, project.run(...words))).stderr).toContain(message);
    expect(project.tree()).toEqual({ 'skills-lock.json': text });
  });
});

describe('list and check', () => {
  it('flag modified, missing and unmanaged skills, and overlook litter', async () => {
    const { machine, project, statuses } = withAcme({ 'skills/used/SKILL.md': skillText('used') });
    await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
    const linked = machine.folder('dev', { 'SKILL.md': skillText('linked') });
    project.write({
      '.agents/skills/pdf/scripts/split.sh': '#!/bin/sh\necho split\n',
      '.agents/skills/pdf/SKILL.md': 'edited',
      '.agents/skills/pdf/extra.md': 'added',
      '.claude/skills/notes': null,
      '.agents/skills/used/__pycache__/a.pyc': 'x',
      '.agents/skills/used/.DS_Store': 'x',
      '.claude/skills/mine/SKILL.md': skillText('mine'),
      '.agents/skills/linked': link(linked.path),
    });
    expect(await statuses()).toEqual({
      linked: 'unmanaged',
      mine: 'unmanaged',
      notes: 'missing',
      pdf: 'modified',
      used: 'ok',
    });

    const before = project.tree();
    expect((await exits(1, project.run('check'))).stdout).toMatchInlineSnapshot(`
      "notes
        missing .claude/skills/notes; run \`skillmoat install\`
      pdf
        modified .agents/skills/pdf/SKILL.md
        added .agents/skills/pdf/extra.md
        modified (execute bit) .agents/skills/pdf/scripts/split.sh
      3 skills checked, 2 with something to look at.
      "
    `);
    expect(project.tree()).toEqual(before);
  });

  it('shows a skill as disabled only for the agents that it is off for', async () => {
    const { project } = withAcme();
    project.write({ 'skills/own/SKILL.md': skillText('own') });
    await succeeds(project.run('add', './skills', ...both, '-y'));
    await succeeds(project.run('disable', 'own'));
    expect(
      (await project.run('list', '--json'))
        .json()
        .map(({ status }) => status)
        .sort(),
    ).toEqual(['disabled', 'unmanaged']);
  });

  it('notices an edit that keeps the size and time of a cached file, and a file added to a cached folder', async () => {
    skipWithout('posixShell');
    const { project, statuses } = withAcme();
    await succeeds(project.run('add', 'acme/skills', '-y'));
    await expect
      .poll(async () => (await statuses(), project.has('../home/.cache/skillmoat/status')), {
        timeout: 30_000,
        interval: 700,
      })
      .toBe(true);
    await project.start('sh', [
      '-c',
      'cp -p $0 ref && printf X | dd of=$0 bs=1 seek=30 conv=notrunc && touch -r ref $0',
      '.agents/skills/notes/SKILL.md',
    ]).done;
    expect(await statuses()).toEqual({ notes: 'modified', pdf: 'ok' });
    project.write({ '.agents/skills/pdf/scripts/added.sh': '' });
    expect((await statuses()).pdf).toBe('modified');
  });

  it('names updates, moved tags and unreachable sources, but not commits that leave a skill alone', async () => {
    const { project, acme } = withAcme({ 'skills/tagged/SKILL.md': skillText('tagged') });
    acme.git('tag', '-a', 'v1', '-m', 'One');
    await succeeds(project.run('add', 'acme/skills', '-s', 'pdf', 'notes', '-y'));
    await succeeds(project.run('add', 'acme/skills#v1@tagged', '-y'));
    await succeeds(project.run('check'));

    acme.commit({ 'skills/pdf/new.md': 'new' });
    acme.git('tag', '-f', 'v1');
    const states = async () =>
      (await exits(1, project.run('check', '--json'))).json().map(({ name, upstream }) => `${name} ${upstream.state}`);
    expect(await states()).toEqual(['notes current', 'pdf update', 'tagged moved-tag']);
    renameSync(acme.path, `${acme.path}.gone`);
    expect(await states()).toEqual(['notes unreachable', 'pdf unreachable', 'tagged unreachable']);
    await succeeds(project.run('check', '--offline'));
  });
});

describe('remove', () => {
  it('deletes only what was installed, by name, agent or source', async () => {
    const { project, entry } = withAcme();
    const own = { 'skills/pdf/SKILL.md': "the author's own", '.roo/skills/pdf/SKILL.md': 'hand-written' };
    project.write(own);
    await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
    await exits(2, project.run('remove', 'pdf'));
    await exits(1, project.run('rm', 'nope', '-y'));

    await succeeds(project.run('remove', 'pdf', '-a', 'claude-code', '-y'));
    expect([project.has('.claude/skills/pdf'), project.has('.agents/skills/pdf'), entry('pdf').agents]).toEqual([
      false,
      true,
      ['codex'],
    ]);
    await succeeds(project.run('remove', 'acme/skills', '-y'));
    expect(project.tree()).toEqual({ ...own, 'skills-lock.json': '{\n  "version": 1,\n  "skills": {}\n}\n' });
  });
});
