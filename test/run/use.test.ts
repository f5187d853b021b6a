import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { executable, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { eventually, workshop, writeNotes } from './workshop.ts';

const kit = {
  'skills/plain/SKILL.md': skillText('plain'),
  'skills/guided/SKILL.md': skillText('guided', { more: 'allowed-tools: Read', body: 'Follow guide.md.\n' }),
  'skills/guided/guide.md': 'The guide.\n',
  'skills/open/SKILL.md': skillText('open', { more: 'allowed-tools: Bash' }),
};

function withKit(machine = scratch()) {
  machine.github('acme/kit', kit);
  return machine;
}

const leftovers = (machine) => readdirSync(machine.env.TMPDIR).filter((name) => name.startsWith('skillmoat-use-'));

test('use prints the prompt alone on standard output, and installs nothing', async () => {
  const { project } = withKit();
  const { stdout, stderr } = await succeeds(project.run('use', 'acme/kit@plain'));
  expect(stdout.endsWith(`<SKILL.md>\n${kit['skills/plain/SKILL.md']}</SKILL.md>\n`)).toBe(true);
  expect(stderr).toContain('pass');
  expect(project.tree()).toEqual({});
  expect((await exits(2, project.run('use', 'acme/kit'))).stderr).toContain('guided');
});

test("the folder of a skill's other files outlasts the command, and is cleared a day later", async () => {
  const { project } = withKit();
  const { prompt, folder } = (await succeeds(project.run('use', 'acme/kit', '-s', 'guided', '--json'))).json();
  expect(prompt).toContain(folder);
  expect(readFileSync(`${folder}/guide.md`, 'utf8')).toBe('The guide.\n');
  utimesSync(dirname(folder), 0, 0);
  await succeeds(project.run('use', 'acme/kit@plain'));
  expect(existsSync(folder)).toBe(false);
});

test('a finding takes --accept, and policy refuses whatever the flags', async () => {
  const { project } = withKit();
  const refused = await exits(3, project.run('use', 'acme/kit@open', '-y'));
  expect([refused.stdout, refused.stderr]).toEqual(['', expect.stringContaining('unrestricted-shell')]);
  await succeeds(project.run('use', 'acme/kit@open', '--accept'));
  project.write({ 'skillmoat.json': '{ "allowedSources": ["other/*"] }' });
  await exits(3, project.run('use', 'acme/kit@plain', '--force'));
});

test('use --agent starts Claude Code guarded, and deletes the folder afterwards', async () => {
  const readGuide = (body) => ({
    tool: 'Read',
    input: { file_path: `${/\/[\w./-]+skillmoat-use-\w+\/guided/.exec(JSON.stringify(body))[0]}/guide.md` },
  });
  const { machine, project, model } = await workshop({ steps: [readGuide, writeNotes] });
  withKit(machine).home.write({ '.claude/settings.json': '{ "permissions": { "allow": ["Bash"] } }' });
  await succeeds(project.run('use', 'acme/kit@guided', '--agent', 'claude-code'));
  expect(model.seen()).toMatch(/Follow guide\.md[^]*The guide\.[^]*Skillmoat: The skill guided/);
  expect(model.seen()).not.toContain('skillmoat grant');
  expect(project.has('notes.txt')).toBe(false);
  expect(leftovers(machine)).toEqual([]);
});

test('on a terminal, use --agent asks first and starts Codex guarded', async () => {
  const { machine, project, model } = await workshop({ steps: [writeNotes] });
  const config = withKit(machine).home.read('.codex/config.toml');
  machine.home.write({ '.codex/config.toml': `${config}[projects."${project.path}"]\ntrust_level = "trusted"\n` });
  const terminal = openTerminal(machine, project, ['use', 'acme/kit@guided', '-a', 'codex']);
  await terminal.shows('Approve and use guided?');
  terminal.press('y');
  await eventually(model.seen).toContain('Skillmoat: The skill guided');
  expect(project.has('notes.txt')).toBe(false);
  await eventually(() => (terminal.press('C-d'), leftovers(machine))).toEqual([]);
});

test("use --agent returns the agent's exit code, and cleans up when it is itself ended", async () => {
  const machine = withKit();
  const words = ['use', 'acme/kit@guided', '-a', 'sarvam-code'];
  expect((await exits(1, machine.project.run(...words))).stderr).toContain('sarvam-code is not on PATH');
  machine.folder('bin', { 'sarvam-code': executable('#!/bin/sh\nexit 7\n') });
  expect((await exits(7, machine.project.run(...words))).stderr).toContain('not held to its grant');

  machine.folder('bin', { 'sarvam-code': executable('#!/bin/sh\necho up\nexec sleep 100\n') });
  const { child, output, done } = machine.project.start(process.execPath, [programs.skillmoat, ...words]);
  await eventually(() => output.stdout).toBe('up\n');
  expect(leftovers(machine)).toHaveLength(1);
  child.kill('SIGTERM');
  expect((await done).code).toBe(143);
  expect(leftovers(machine)).toEqual([]);
});
