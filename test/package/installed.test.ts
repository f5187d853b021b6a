import { cpSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { packagePath } from '../../src/package.ts';
import { createClient } from '../../src/protocol/client.ts';
import { eventually } from '../run/workshop.ts';
import { claudeEnvironment, runClaude } from '../support/agents.ts';
import { executable, link, skillText } from '../support/files.ts';
import { createMachine } from '../support/machine.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';
import { manifest, unpackTarball } from './tarball.ts';

const machine = createMachine();
const { project } = machine;
let installed;

const start = (args, options?) => project.start(join(installed, manifest.bin.skillmoat), args, options);
const run = (...args) => succeeds(start(args).done);

/** `INSTALLED_PACKAGE` names the `node_modules/skillmoat` of a real install, to test that in place of a fresh tarball. */
beforeAll(() => {
  installed = process.env.INSTALLED_PACKAGE ? resolve(process.env.INSTALLED_PACKAGE) : unpackTarball(machine);
  machine.folder('node_modules', {
    skillmoat: link(installed),
    '@types/node': link(realpathSync(packagePath('node_modules/@types/node'))),
  });
  machine.folder('bin', { claude: link(realpathSync(programs.claude)) });
  cpSync(packagePath('examples'), project.join('examples'), { recursive: true });
});
afterAll(machine.dispose);

it('has no install script, and carries the licences of what it bundles', () => {
  const { scripts = {} } = project.readJson(join(installed, 'package.json'));
  expect(Object.keys(scripts).filter((name) => name.endsWith('install'))).toEqual([]);
  expect(project.read(join(installed, 'dist/THIRD-PARTY-LICENSES.txt'))).toMatch(/^yaml \d/m);
});

it("compiles and runs the README's library example", async () => {
  const [, example] = /```ts\n([^]*?)```/.exec(readFileSync(packagePath('README.md'), 'utf8'));
  project.write({ 'example.mts': example });
  await succeeds(
    project.start(packagePath('node_modules/.bin/tsc'), [
      '--strict',
      '--module',
      'nodenext',
      '--types',
      'node',
      'example.mts',
    ]).done,
  );
  for (const [node, status] of [
    [process.execPath, 'installed'],
    [programs.node24, 'unchanged'],
  ]) {
    expect((await succeeds(project.start(node, ['example.mjs']).done)).stdout).toContain(`${status} sha256:`);
  }
});

it('adds a skill, then bridges and guards it in the real Claude Code', async () => {
  const source = machine.folder('source', {
    'SKILL.md': skillText('reader', { more: 'allowed-tools: Read', body: 'The pass phrase is lantern-42.' }),
  });
  await run('add', source.path, '-a', 'codex', '-y');
  await run('guard', 'on');
  await run('bridge', 'on');
  const { seen } = await runClaude(project, '/reader', {
    args: ['--allowedTools', 'Bash'],
    steps: [{ tool: 'Bash', input: { command: 'touch made' } }],
  });
  expect(seen).toContain('lantern-42');
  expect([project.has('made'), seen.includes('skillmoat grant reader')]).toEqual([false, true]);
});

it('runs a script in the sandbox', async () => {
  const source = machine.folder('greeter', {
    'SKILL.md': skillText('greeter'),
    'greet.sh': executable('#!/bin/sh\necho hello; touch "$1" 2>/dev/null || true\n'),
  });
  await run('add', source.path, '-a', 'codex', '-y');
  await run('grant', 'greeter', '--script', 'greet.sh');
  expect((await run('exec', 'greeter', 'greet.sh', machine.home.join('outside'))).stdout).toBe('hello\n');
  expect(machine.home.has('outside')).toBe(false);
});

it('runs a skill headless', async () => {
  project.commit({ '.claude/skills/summary/SKILL.md': skillText('summary') });
  machine.home.git('clone', '-q', '--bare', project.path, `${machine.root}/origin.git`);
  project.git('remote', 'add', 'origin', `${machine.root}/origin.git`);
  const model = await startModelServer([{ text: 'All quiet.' }]);
  const outcome = await start(['run', 'summary', '--json', '-y'], { env: claudeEnvironment(model.url) }).done;
  model.close();
  expect(outcome.json(), outcome.stdout + outcome.stderr).toMatchObject({ status: 'succeeded', report: 'All quiet.' });
});

it('serves the API and the pages, with its runner online', async () => {
  const data = `${machine.root}/data`;
  const { child, output, done } = start(['serve', '--data', data, '--port', '0', '--json']);
  try {
    await eventually(() => output.stdout).toContain('\n');
    const { url } = JSON.parse(output.stdout);
    expect(await (await fetch(`${url}/api/v1/openapi.json`)).json()).toHaveProperty('paths');
    expect(await (await fetch(url)).text()).toContain('<script');
    const created = await run('admin', 'create', '--email', 'a@example.invalid', '--data', data, '--json');
    const api = createClient({ url, token: created.json().token });
    await eventually(async () => (await api.listRunners()).items).toMatchObject([{ status: 'online' }]);
  } finally {
    child.kill();
    await done;
  }
});
