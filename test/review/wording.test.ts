import { expect, test } from 'vitest';
import { sentenceOf, summarise } from '../../src/review/wording/statements.ts';
import { withAcme } from '../support/acme.ts';
import { executable, skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';

const said = (codes) =>
  summarise({
    capabilities: codes.map((code) => ({ kind: code.split(':')[0], value: code.slice(code.indexOf(':') + 1) })),
  })
    .filter(({ weight }) => weight !== 'minor')
    .map(sentenceOf);

test.each([
  [['command:awk', 'command:cat', 'command:chmod', 'env:DEBUG'], []],
  [
    ['command:git', 'host:a.invalid', 'host:dynamic', 'autorun:hooks', 'act:publish:npm publish', 'read:~/.ssh/id_rsa'],
    [
      'Reads credentials: ~/.ssh/id_rsa',
      'Publishes packages or releases: npm publish',
      'Runs code unasked: its hooks',
      'Contacts hosts: a host chosen at run time, a.invalid',
      'Runs programs: git',
    ],
  ],
  [['env:A_TOKEN', 'env:*'], ['Reads secrets from the environment: the whole environment, A_TOKEN']],
  [
    ['read:~/.local/share/x/web/cookies.json', 'read:~/.local/share/x/web/log', 'read:~/AppData/Roaming/x/web/log'],
    ['Reads private files: ~/.local/share/x/web (cookies.json)'],
  ],
  [
    ['write:~/reports/a', 'write:~/reports/b', 'write:~/.zshrc', 'write:/srv/out'],
    ['Changes shell start-up files: ~/.zshrc', 'Changes files outside the project: ~/reports, /srv/out'],
  ],
])('%j is told as %j', (codes, sentences) => {
  expect(said(codes)).toEqual(sentences);
});

test('every review uses those words, and says what was not parsed', async () => {
  const { project, acme } = withAcme();
  await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
  acme.commit({
    'skills/pdf/SKILL.md': skillText('pdf', { more: 'license: MIT\nmetadata:\n  version: 1.20' }),
    'skills/pdf/scripts/get.py': 'import os, sys, requests\nprint(dict(os.environ))\nrequests.get(sys.argv[1])\n',
    'skills/pdf/scripts/run.py': 'import subprocess, sys\nsubprocess.run(sys.argv[1:])\n',
    'skills/pdf/scripts/odd.lua': executable('#!/usr/bin/env lua\nprint(1)\n'),
  });
  const outputs = [];
  for (const command of ['diff', 'update --accept', 'inspect acme/skills@pdf', 'scan', 'add acme/skills@pdf -y']) {
    const { stdout, stderr } = await succeeds(project.run(...command.split(' ')));
    outputs.push(stdout + stderr);
  }
  await succeeds(project.run('inspect', 'acme/skills@pdf', '--html', 'review.html'));
  for (const output of [...outputs, project.read('review.html').replace(/<[^>]*>/g, '')]) {
    expect(output).toContain('Contacts hosts: a host chosen at run time');
    expect(output).toContain('May do more, in code that was not parsed: scripts/odd.lua');
    expect(output).not.toMatch(/\bdynamic\b|env \*/);
  }
  expect(outputs.at(-1)).toContain('version 1.20 · licence: MIT');
});

test('many skills get a line for each thing that is said of them, and a warning about the listing budget', async () => {
  const wordy = (name) => `---\nname: ${name}\ndescription: ${'Does work. '.repeat(100)}\n---\n`;
  const names = Array.from({ length: 35 }, (_none, index) => `wordy-${index}`);
  const { project } = withAcme(Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, wordy(name)])));
  const add = async (...words) =>
    (await succeeds(project.run('add', 'acme/skills', '-a', 'claude-code', '-y', ...words))).stderr;
  expect(await add('--skill', 'wordy-1')).not.toContain('budget');
  const all = await add();
  expect(all).toMatch(/^37 skills from acme\/skills @ \w+: 37 pass\n +- Does nothing of note \(37\)/);
  expect(all).toMatch(/Claude Code's list of skills would take about [\d,]+ tokens, past its budget/);
});
