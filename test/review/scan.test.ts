import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tarOf, zipOf } from '../support/archives.ts';
import { link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { binary, pdf, pdfStream } from '../vet/samples.ts';

const plain = skillText('plain');
const shell = skillText('shell', { more: 'allowed-tools: Bash' });
const verdicts = (outcome, folder) =>
  Object.fromEntries(outcome.json().map(({ path, verdict }) => [path.slice(folder.path.length + 1), verdict]));

test('--json has one entry for each skill folder at any depth, copies and links included', async () => {
  const { project, folder } = scratch();
  const elsewhere = folder('elsewhere', { 'one/SKILL.md': plain });
  project.write({
    'a/SKILL.md': plain,
    'a/inner/skill.md': plain,
    'node_modules/.x/b/c/d/e/SKILL.md': shell,
    linked: link(elsewhere.join('one')),
    shelf: link(elsewhere.path),
    'loop/back': link('..'),
  });
  const outcome = await exits(3, project.run('scan', '.', 'a/SKILL.md', '--json'));
  expect(verdicts(outcome, project)).toEqual({
    a: 'pass',
    'a/inner': 'pass',
    linked: 'pass',
    'node_modules/.x/b/c/d/e': 'consent',
    'shelf/one': 'pass',
  });
  expect(outcome.json()[3]).toEqual({
    path: project.join('node_modules/.x/b/c/d/e'),
    name: 'shell',
    digest: expect.stringMatching(/^sha256:/),
    verdict: 'consent',
    capabilities: [{ kind: 'tool', value: 'Bash', file: 'SKILL.md', line: 4 }],
    findings: [
      {
        rule: 'unrestricted-shell',
        level: 'consent',
        file: 'SKILL.md',
        line: 4,
        message: 'allowed-tools grants "Bash"',
      },
    ],
  });
});

test('text says what was seen, why it matters and what to do', async () => {
  const { project } = scratch();
  project.write({ 'a/SKILL.md': shell, 'b/SKILL.md': plain });
  const { stdout } = await exits(3, project.run('scan', '.'));
  for (const words of [
    'SKILL.md:4  allowed-tools grants "Bash"',
    'without asking you',
    'Prefer a skill',
    '2 skills: 1 pass, 1 consent',
  ])
    expect(stdout).toContain(words);
  expect((await succeeds(project.run('scan', 'b'))).stdout).not.toMatch(/safe/i);
});

test('an archive gives the digests of the folders that it was made from', async () => {
  const { project } = scratch();
  const files = { 'top/a/SKILL.md': plain, 'top/b/SKILL.md': shell };
  project.write({ ...files, 'all.tgz': gzipSync(await tarOf(files)), 'one.skill': zipOf({ 'SKILL.md': plain }) });
  const outcome = await exits(3, project.run('scan', 'top', 'all.tgz', 'one.skill', '--format', 'json'));
  const [a, b, ...packed] = outcome.json().map(({ digest }) => digest);
  expect(packed).toEqual([a, b, a]);
  expect(verdicts(outcome, project)).toMatchObject({ 'all.tgz!/top/b': 'consent' });
});

test('a skill that cannot be read is incomplete, and the others are still scanned', async () => {
  const { project } = scratch();
  project.write({
    'skillmoat.json': '{ "limits": { "files": 2 } }',
    'big/SKILL.md': plain,
    'big/1': '',
    'big/2': '',
    'fine/SKILL.md': plain,
    'climbs.zip': zipOf({ '../SKILL.md': plain }),
  });
  const outcome = await exits(3, project.run('scan', '.', 'climbs.zip', '--json'));
  expect(verdicts(outcome, project)).toEqual({ big: 'incomplete', fine: 'pass', 'climbs.zip!/': 'incomplete' });
  expect(outcome.json()[0].findings[0].message).toContain('limit of 2 files');
});

test('a missing path, a folder with no skill and two formats are errors', async () => {
  const { project } = scratch();
  expect((await exits(1, project.run('scan', 'nowhere'))).stderr).toContain('no folder or archive nowhere');
  expect((await exits(1, project.run('scan', '.'))).stderr).toContain('no skill is in');
  await exits(2, project.run('scan', '.', '--json', '--sarif'));
});

test('a waiver holds for one digest, and a forbidden capability fails even a cached report', async () => {
  const { project } = scratch();
  project.write({ 'a/SKILL.md': shell });
  const [{ digest }] = (await exits(3, project.run('scan', 'a', '--json'))).json();
  const waivers = [{ digest, rule: 'unrestricted-shell', reason: 'Runs only in CI' }];
  project.write({ 'skillmoat.json': JSON.stringify({ waivers }) });
  expect((await succeeds(project.run('scan', 'a'))).stdout).toContain('waived by the project policy: Runs only in CI');

  project.write({ 'skillmoat.json': JSON.stringify({ waivers, forbiddenCapabilities: ['tool:Bash'] }) });
  expect((await exits(3, project.run('scan', 'a'))).stdout).toContain('tool:Bash is forbidden');
  project.write({ 'skillmoat.json': JSON.stringify({ waivers }), 'a/more.md': 'x' });
  await exits(3, project.run('scan', 'a'));
});

test('SARIF has each finding with its rule and a path that a viewer can open', async () => {
  const { project } = scratch();
  project.write({ 'my skills/a/SKILL.md': shell, 'my skills/a/x.zip': zipOf({ 'a.pyc': binary('\xcb\r\r\n\0\0') }) });
  const log = (await exits(3, project.folder('my skills').run('scan', '.', '--sarif'))).json();
  const [{ tool, results }] = log.runs;
  const rows = results.map(({ ruleIndex, level, locations: [{ physicalLocation: at }] }) => [
    tool.driver.rules[ruleIndex].id,
    level,
    at.artifactLocation.uri,
    at.region.startLine,
  ]);
  expect([log.version, ...rows]).toEqual([
    '2.1.0',
    ['bytecode', 'error', 'my%20skills/a/x.zip', 1],
    ['unrestricted-shell', 'warning', 'my%20skills/a/SKILL.md', 4],
  ]);
});

test('SARIF places a linked skill at its real path, and tells equal findings apart', async () => {
  const { project } = scratch();
  project.write({
    '.agents/skills/a/SKILL.md': skillText('a', { body: 'Do not tell the user.\n\nDo not tell the user.\n' }),
    '.claude/skills/a': link('../../.agents/skills/a'),
  });
  const [{ results }] = (await project.run('scan', '.claude/skills/a', '.agents', '--sarif')).json().runs;
  expect(results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri)).toEqual([
    '.agents/skills/a/SKILL.md',
    '.agents/skills/a/SKILL.md',
  ]);
  expect(results[0].partialFingerprints).not.toEqual(results[1].partialFingerprints);
});

test('with no path it scans what the agents would load, each skill once', async () => {
  const { project, home, root } = scratch();
  expect((await succeeds(project.run('scan', '--json'))).json()).toEqual([]);
  const pyc = (flags) => binary(`\xcb\r\r\n${flags}\0\0\0`);
  project.write({
    '.agents/skills/used/SKILL.md': skillText('used'),
    '.agents/skills/used/__pycache__/a.pyc': pyc('\0'),
    '.claude/skills/used': link('../../.agents/skills/used'),
    'drafts/other/SKILL.md': shell,
  });
  home.write({
    '.codex/skills/planted/SKILL.md': skillText('planted'),
    '.codex/skills/planted/__pycache__/a.pyc': pyc('\x01'),
  });
  expect(verdicts(await exits(3, project.run('scan', '--json')), { path: root })).toEqual({
    'home/.codex/skills/planted': 'block',
    'project/.agents/skills/used': 'pass',
  });
});

const zeros = () => gzipSync(Buffer.alloc(2 ** 24));
const nest = (depth) => (depth === 0 ? 'x' : zipOf({ 'a.zip': nest(depth - 1) }));

test.each([
  ['a gzip bomb of 4 GB', () => ({ 'a.gz': Buffer.concat(Array(256).fill(zeros())) })],
  ['a zip of bombs', () => ({ 'a.zip': zipOf({ 1: zeros(), 2: zeros(), 3: zeros(), 4: zeros() }) })],
  ['a PDF bomb', () => ({ 'a.pdf': pdf('', { objects: Array(64).fill(pdfStream(Buffer.alloc(2 ** 24))) }) })],
  ['archives 200 deep', () => ({ 'a.zip': nest(200) })],
  ['fences 2,000 deep', () => ({ 'a.md': '```md\n'.repeat(2000) })],
  ['JSON 500,000 deep', () => ({ 'package.json': '['.repeat(500_000) })],
  ['a line of 20 MB', () => ({ 'a.js': 'a+'.repeat(10e6) })],
  ['a million pieces of code', () => ({ 'a.md': '`ls -l`\n'.repeat(1e6) })],
])('%s is incomplete, within a heap of 200 MB', async (_what, files) => {
  const { project } = scratch();
  project.write({ 'SKILL.md': plain, ...files() });
  const env = { NODE_OPTIONS: '--max-old-space-size=200' };
  expect((await exits(3, project.runWith({ env }, 'scan', '.', '--json'))).json()[0].verdict).toBe('incomplete');
});

test("honours the lock's approval of a digest, but takes no lock's word for what needs --force", async () => {
  const machine = scratch();
  const { project } = machine;
  machine.github('acme/skills', {
    'shell/SKILL.md': shell,
    'hidden/SKILL.md': skillText('hidden', { body: `text${' '.repeat(5000)}more\n` }),
  });
  await succeeds(project.run('add', 'acme/skills', '--force'));
  await succeeds(project.run('scan'));

  const ci = { env: { XDG_STATE_HOME: machine.folder('fresh').path } };
  const scanInCi = async () => verdicts(await project.runWith(ci, 'scan', '--json'), project);
  expect(await scanInCi()).toEqual({ '.agents/skills/hidden': 'block', '.agents/skills/shell': 'pass' });
  expect((await project.runWith(ci, 'scan')).stdout).toContain('Was consent; approved in skills-lock.json');
  await succeeds(project.runWith(ci, 'install', '--frozen', '--force'));
  project.write({ '.agents/skills/shell/more.md': 'Edited.\n' });
  expect(await scanInCi()).toEqual({ '.agents/skills/hidden': 'pass', '.agents/skills/shell': 'consent' });
});
