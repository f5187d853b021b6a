import { chmodSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { conversation } from '../guard/conversation.ts';
import { runClaude } from '../support/agents.ts';
import { executable, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

// Each teammate is this machine's git with one system's defaults. The Windows one's command is told that it runs there.

const gitDefaults = {
  linux: [],
  linkless: ['core.symlinks=false'],
  windows: ['core.autocrlf=true', 'core.fileMode=false', 'core.symlinks=false', 'core.ignoreCase=true'],
};
const agents = ['-a', 'claude-code', 'codex', '-y'];
const skill = (folder, more = {}) => ({
  [`${folder}/SKILL.md`]: skillText('tool', { body: 'Line one.\nLine two.' }),
  [`${folder}/run.sh`]: executable('#!/bin/sh\necho hi\n'),
  ...more,
});

function team(files = {}) {
  const origin = scratch().repository('origin', { 'README.md': 'Hello\n', ...files });
  origin.git('config', 'receive.denyCurrentBranch', 'ignore');
  return (system: keyof typeof gitDefaults) => {
    const machine = scratch();
    machine.home.git('clone', '-q', ...gitDefaults[system].flatMap((each) => ['-c', each]), origin.path, '../clone');
    const clone = machine.folder('clone');
    let env = {};
    if (system === 'windows') {
      for (const path of clone.git('ls-files', '-z').split('\0').filter(Boolean)) chmodSync(clone.join(path), 0o644);
      for (const setting of gitDefaults.windows) clone.git('config', '--replace-all', ...setting.split('='));
      const git = machine.env.PATH.split(':').map((folder) => `${folder}/git`);
      symlinkSync(
        git.find((path) => statSync(path, { throwIfNoEntry: false })),
        `${machine.root}/bin/git.exe`,
      );
      machine.home.write({
        'windows.cjs': `Object.defineProperty(process, 'platform', { value: 'win32' });
          require('node:fs').symlinkSync = () => { throw Object.assign(new Error('no links'), { code: 'EPERM' }); };`,
      });
      env = { USERPROFILE: machine.home.path, NODE_OPTIONS: `--require ${machine.home.join('windows.cjs')}` };
    }
    const run = (...words) => clone.runWith({ env }, ...words);
    return {
      ...clone,
      machine,
      run,
      statuses: async () => (await succeeds(run('list', '--json'))).json().map(({ status }) => status),
      push() {
        clone.commit();
        clone.git('push', '-q');
      },
    };
  };
}

it('keeps a skill that Windows committed ok on Linux, for the guard too, and makes its script executable again', async () => {
  const source = scratch().repository('source', skill('tool'));
  const joins = team();
  const windows = joins('windows');
  await succeeds(windows.run('add', source.url, ...agents));
  windows.push();
  expect(windows.git('ls-files', '-s', '.agents/skills/tool/run.sh')).toMatch(/^100644/);
  expect(await joins('windows').statuses()).toEqual(['ok']);

  const linux = joins('linux');
  expect(await linux.statuses()).toEqual(['ok']);
  await succeeds(linux.run('check'));
  const talk = conversation({ context: createContext({ cwd: linux.path, env: linux.machine.env }) });
  expect(await talk.say('/tool')).toBeUndefined();
  await succeeds(linux.run('install', '--frozen', '--accept'));
  expect(statSync(linux.join('.claude/skills/tool/run.sh')).mode & 0o100).toBe(0o100);
  linux.push();

  chmodSync(linux.join('.agents/skills/tool/run.sh'), 0o644);
  expect(await linux.statuses()).toEqual(['modified']);
  const again = joins('windows');
  await succeeds(again.run('install', '--frozen', '--accept'));
  expect([await again.statuses(), again.git('status', '--porcelain')]).toEqual([['ok'], '']);
});

it('gives a source folder in the repository one pin on every system, and mends a link that came as text', async () => {
  const joins = team(skill('source/tool', { '.gitattributes': '*.bat text eol=crlf\n', 'source/tool/a.bat': 'a\n' }));
  const [linux, first] = [joins('linux'), joins('windows')];
  expect(first.read('source/tool/run.sh')).toContain('\r\n');
  for (const each of [linux, first]) await succeeds(each.run('add', './source/tool', ...agents));
  expect(first.read('skills-lock.json')).toBe(linux.read('skills-lock.json'));
  expect(first.read('.agents/skills/tool/a.bat')).toBe('a\r\n');
  linux.push();

  const windows = joins('windows');
  expect(await windows.statuses()).toEqual(['missing']);
  await succeeds(windows.run('install', '--frozen', '--accept'));
  await succeeds(windows.run('check'));
  windows.write({ 'source/tool/new.md': 'Not yet\r\ncommitted\r\n' });
  await succeeds(windows.run('update', '-y'));
  windows.push();

  for (const mate of [joins('linux'), joins('windows')]) {
    await succeeds(mate.run('check'));
    await succeeds(mate.run('install', '--frozen', '--accept'));
    expect(mate.read('.claude/skills/tool/new.md')).toBe('Not yet\ncommitted\n');
    expect(mate.git('status', '--porcelain', '.agents', 'skills-lock.json')).toBe('');
  }
});

it('restores a folder that was pinned with the line ends of a Windows checkout', async () => {
  const { project } = scratch();
  const text = skillText('tool');
  project.write({ 'source/tool/SKILL.md': text.replaceAll('\n', '\r\n') });
  await succeeds(project.run('add', './source/tool', '-a', 'codex', '-y'));
  rmSync(project.join('.agents'), { recursive: true });
  project.write({ 'source/tool/SKILL.md': text });
  await succeeds(project.run('install', '--frozen'));
  rmSync(project.join('.agents'), { recursive: true });
  project.write({ 'source/tool/SKILL.md': `${text}More.\n` });
  expect((await exits(1, project.run('install', '--frozen'))).stderr).toContain('digest mismatch');
});

it('takes a name that macOS composed for the same, and mends one whose change of case git missed', async () => {
  const decomposed = 'résumé.md'.normalize('NFD');
  const source = scratch().repository('source', skill('tool', { [`tool/${decomposed}`]: 'a', 'tool/Notes.md': 'b' }));
  const joins = team();
  const author = joins('linux');
  await succeeds(author.run('add', source.url, ...agents));
  const copy = author.folder('.agents/skills/tool');
  renameSync(copy.join(decomposed), copy.join(decomposed.normalize('NFC')));
  author.push();
  const linux = joins('linux');
  expect(await linux.statuses()).toEqual(['ok']);
  await succeeds(linux.run('install', '--frozen', '--accept'));

  renameSync(copy.join('Notes.md'), copy.join('notes.md'));
  author.push();
  const later = joins('linux');
  await succeeds(later.run('install', '--frozen', '--accept'));
  expect(readdirSync(later.join('.agents/skills/tool'))).toContain('Notes.md');
  expect(await later.statuses()).toEqual(['ok']);
});

it('gives later skills a copy too once Windows has committed one, so that its next clone needs no install', async () => {
  const source = scratch().repository('source', { ...skill('tool'), 'notes/SKILL.md': skillText('notes') });
  const joins = team();
  const first = joins('linux');
  await succeeds(first.run('add', source.url, '-s', 'tool', ...agents));
  first.push();

  // As in WSL, this git has no links though the disk has.
  const linkless = joins('linkless');
  expect(await linkless.statuses()).toEqual(['missing']);
  await succeeds(linkless.run('bridge', 'on'));
  expect(await linkless.statuses()).toEqual(['ok']);
  const { seen } = await runClaude(linkless, '/tool');
  expect(seen).toContain('Line one.');
  await succeeds(linkless.run('install', '--frozen', '--accept'));
  linkless.push();

  const second = joins('linux');
  await succeeds(second.run('add', source.url, '-s', 'notes', ...agents));
  second.push();
  const windows = joins('windows');
  expect(await windows.statuses()).toEqual(['ok', 'ok']);
  expect(windows.read('.claude/skills/notes/SKILL.md')).toBe(skillText('notes'));
});

it('has git commit an update that changes only the case of names, where it would miss that', async () => {
  const source = scratch().repository('source', skill('tool', { 'tool/Docs/Notes.md': 'a' }));
  const joins = team();
  const windows = joins('windows');
  await succeeds(windows.run('add', source.url, ...agents));
  windows.push();
  source.commit({ 'tool/Docs': null, 'tool/docs/notes.md': 'b' });
  await succeeds(windows.run('update', '-y'));
  expect(windows.git('diff', '--cached', '--name-status').split('\n')).toEqual(
    ['.agents', '.claude'].map((top) => `R100\t${top}/skills/tool/Docs/Notes.md\t${top}/skills/tool/docs/notes.md`),
  );
  windows.git('commit', '-qam', 'Update');
  windows.git('push', '-q');
  expect(await joins('linux').statuses()).toEqual(['ok']);
});
