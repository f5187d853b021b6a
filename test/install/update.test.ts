import { describe, expect, it } from 'vitest';
import { both, withAcme } from '../support/acme.ts';
import { executable, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

describe('update', () => {
  it('shows capabilities, then findings, then text, and stops at a wider grant', async () => {
    const { project, acme, entry } = withAcme();
    await succeeds(project.run('add', 'acme/skills', ...both, '--copy', '-y'));
    const commit = acme.commit({
      'skills/pdf/scripts/split.sh': executable('#!/bin/sh\nsudo curl -o out https://files.invalid/a\n'),
    });
    const before = project.tree();

    expect((await succeeds(project.run('diff'))).stdout).toMatch(
      /Contacts hosts: files\.invalid[^]*root: sudo[^]*Files[^]*-echo split\n +\+sudo curl/,
    );
    expect((await exits(3, project.run('update', '-y'))).stdout).toMatch(/--accept .*it gains .*files\.invalid/);
    expect(project.tree()).toEqual(before);

    await succeeds(project.run('upgrade', '--accept'));
    expect(entry('pdf')).toMatchObject({
      commit,
      agents: ['claude-code', 'codex'],
      mode: 'copy',
      grant: { hosts: ['files.invalid'] },
    });
    expect(project.tree('.claude/skills/pdf')).toEqual(acme.tree('skills/pdf'));
    expect(entry('notes').commit).not.toBe(commit);
  });

  it('does not call a missing copy up to date', async () => {
    const { project } = withAcme();
    await succeeds(project.run('add', 'acme/skills@notes', '-y'));
    project.write({ '.agents/skills/notes': null });
    expect((await succeeds(project.run('update', '-y'))).stdout).toMatch(/notes .*missing; `skillmoat install`/);
  });

  it('counts dropping allowed-tools as a gain, and keeps what the user had granted', async () => {
    const { project, acme, entry } = withAcme({
      'skills/notes/SKILL.md': skillText('notes', { more: 'allowed-tools: Read' }),
    });
    await succeeds(project.run('add', 'acme/skills@notes', '-y'));
    project.write({ 'skills-lock.json': project.read('skills-lock.json').replace('"Read"', '"Read", "Write"') });
    acme.commit({ 'skills/notes/more.md': 'more' });
    await succeeds(project.run('update', '-y'));
    expect(entry('notes').grant.tools).toEqual(['Read', 'Write']);
    acme.commit({ 'skills/notes/SKILL.md': skillText('notes') });
    expect((await exits(3, project.run('update', '-y'))).stdout).toContain('it gains any tool');
  });

  it('keeps a commit pin, raises an alarm at a moved tag, and offers newer tags', async () => {
    const { project, acme, entry } = withAcme();
    const first = acme.git('rev-parse', 'HEAD');
    acme.git('tag', 'v1.2');
    await succeeds(project.run('add', `acme/skills#${first.slice(0, 8)}@notes`, '-y'));
    await succeeds(project.run('add', 'acme/skills@v1.2', '-s', 'pdf', '-y'));
    const second = acme.commit({ 'skills/pdf/new.md': 'new', 'skills/notes/new.md': 'new' });
    for (const tag of ['v1.10', 'v2.0-beta', 'v1.1']) acme.git('tag', tag);
    const { stdout } = await succeeds(project.run('update', '-y'));
    expect(stdout).toContain('newer tags: v1.10;');
    expect(stdout).toMatch(/notes +it is pinned to a commit/);
    expect((await project.run('check', 'notes')).stdout).toContain('or pinned to a commit');

    acme.git('tag', '-f', 'v1.2');
    expect((await exits(1, project.run('update', '--force'))).stdout).toContain('the tag v1.2 was moved');
    await exits(3, project.run('add', 'acme/skills#v1.2@pdf', '-y'));
    expect(entry('pdf').commit).toBe(first);

    await succeeds(project.run('update', '--latest', '-y'));
    expect([entry('pdf').ref, entry('pdf').commit, entry('notes').commit]).toEqual(['v1.10', second, first]);
  });

  it('follows a skill that moved, and keeps one that vanished', async () => {
    const { project, acme, entry, statuses } = withAcme();
    await succeeds(project.run('add', 'acme/skills', '-y'));
    acme.folder('plugins/a/b');
    acme.git('mv', 'skills/pdf', 'plugins/a/b/documents');
    const grown = 'plugins/a/b/documents/SKILL.md';
    const more = Array.from({ length: 40 }, (_, step) => `Step ${step}.\n`).join('');
    acme.commit({ 'skills/notes': null, [grown]: acme.read(grown) + more });
    expect((await exits(1, project.run('update', '-y'))).stdout).toMatch(
      /notes .*no longer has the skill notes; the installed copy is kept/,
    );
    expect(entry('pdf').skillPath).toBe('plugins/a/b/documents/SKILL.md');
    expect(await statuses()).toEqual({ notes: 'ok', pdf: 'ok' });
  });

  it('holds back commits that are younger than the minimum age', async () => {
    const { project, acme } = withAcme();
    await succeeds(project.run('add', 'acme/skills', '-y'));
    project.write({ 'skillmoat.json': '{ "minimumAgeDays": 7 }' });
    acme.commit({ 'skills/pdf/new.md': 'new' });
    expect((await succeeds(project.run('update', '--force'))).stdout).toContain('an update is held back');
    expect(project.has('.agents/skills/pdf/new.md')).toBe(false);

    await acme.start('git', ['commit', '-q', '--amend', '--no-edit'], {
      env: { GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' },
    }).done;
    await succeeds(project.run('update', '-y'));
    expect(project.has('.agents/skills/pdf/new.md')).toBe(true);
  });

  it("updates the user's skills, and those from a folder, by name", async () => {
    const { machine, project, home } = withAcme();
    const source = machine.folder('source', { 'SKILL.md': skillText('mine') });
    await succeeds(project.run('add', source.path, '-g', '-y'));
    source.write({ 'more.md': 'more' });
    await succeeds(project.run('update', 'mine', '-y'));
    expect(home.read('.agents/skills/mine/more.md')).toBe('more');
  });
});

describe('local edits', () => {
  async function edited(mine, theirs) {
    const made = withAcme();
    const { project, acme } = made;
    await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
    const text = acme.read('skills/pdf/SKILL.md');
    project.write({ '.agents/skills/pdf/SKILL.md': text.replace(mine, 'MINE'), '.agents/skills/pdf/own.md': 'own' });
    acme.commit({
      'skills/pdf/SKILL.md': text.replace(theirs, 'THEIRS'),
      'skills/pdf/scripts': null,
      'skills/notes/new.md': 'new',
    });
    return made;
  }

  it('are skipped while other skills update, or dropped into a backup with --discard', async () => {
    const { project, home, statuses } = await edited('one', 'five');
    expect((await exits(3, project.run('update', '-y'))).stdout).toMatch(
      /updated +notes[^]*skipped +pdf +it has local edits; pass --merge/,
    );
    await succeeds(project.run('update', '-y', '--discard'));
    expect(await statuses()).toEqual({ notes: 'ok', pdf: 'ok' });
    expect(Object.values(home.tree('.local/state/skillmoat/backups'))).toContain('own');
  });

  it('merge with the update, again and again', async () => {
    const { project, acme, entry } = await edited('one', 'five');
    await succeeds(project.run('update', '-y', '--merge'));
    expect(project.tree('.agents/skills/pdf')).toEqual({
      'SKILL.md': expect.stringContaining('MINE\ntwo\nthree\nfour\nTHEIRS'),
      'own.md': 'own',
    });

    const commit = acme.commit({ 'skills/pdf/third.md': 'third' });
    await succeeds(project.run('update', '-y', '--merge'));
    expect(Object.keys(project.tree('.agents/skills/pdf'))).toEqual(['SKILL.md', 'own.md', 'third.md']);
    expect(entry('pdf').commit).toBe(commit);
  });

  it('leave everything untouched on a conflict', async () => {
    const { project } = await edited('three', 'three');
    const before = project.tree();
    expect((await exits(1, project.run('update', 'pdf', '-y', '--merge'))).stdout).toContain(
      'conflict with the update in SKILL.md',
    );
    expect(project.tree()).toEqual(before);
  });
});

it('shows and prunes the cache', async () => {
  const { project } = withAcme();
  await succeeds(project.run('add', 'acme/skills', '-y'));
  const shown = async () => (await succeeds(project.run('cache', '--json'))).json();
  expect((await succeeds(project.run('cache', 'prune', '--json'))).json().entries).toBe(0);
  expect((await shown()).repositories).toMatchObject([{ url: 'https://github.com/acme/skills.git' }]);
  await succeeds(project.run('cache', 'prune', '--all'));
  expect((await shown()).bytes).toBe(0);
  await succeeds(project.run('check'));
});
