import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, realpathSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { packagePath } from '../../src/package.ts';
import { claudeEnvironment, runClaude } from '../support/agents.ts';
import { link, skillText } from '../support/files.ts';
import { createMachine } from '../support/machine.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';

const manifest = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
const machine = createMachine();
const { project } = machine;
let packed;

const start = (args, options?) =>
  project.start(machine.folder('node_modules/skillmoat').join(manifest.bin.skillmoat), args, options);
const run = (...args) => succeeds(start(args).done);

/** Unpacks the tarball where npm would, beside only the packages that it declares. */
beforeAll(() => {
  const copy = machine.folder('copy', { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  for (const path of [...manifest.files.filter((file) => !file.startsWith('!')), 'README.md', 'LICENSE']) {
    cpSync(packagePath(path), copy.join(path), { recursive: true, filter: (file) => !file.includes('/compiled/') });
  }
  [packed] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--offline'], { cwd: copy.path, env: machine.env, encoding: 'utf8' }),
  );
  const installed = machine.folder('node_modules/skillmoat');
  execFileSync('tar', ['-xzf', copy.join(packed.filename), '--strip-components=1'], { cwd: installed.path });
  for (const name of [...Object.keys(manifest.dependencies), '@types/node'])
    machine.folder('node_modules', { [name]: link(realpathSync(packagePath('node_modules', name))) });
  machine.folder('bin', { claude: link(programs.claude) });
  cpSync(packagePath('examples'), project.join('examples'), { recursive: true });
});
afterAll(machine.dispose);

it('is under 6 MB, has no install script, and carries the licences of what it bundles', () => {
  expect(packed.size).toBeLessThan(6_000_000);
  expect(Object.keys(manifest.scripts).filter((name) => name.endsWith('install'))).toEqual([]);
  expect(project.read('../node_modules/skillmoat/dist/THIRD-PARTY-LICENSES.txt')).toMatch(/^yaml \d/m);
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

it('runs a skill headless', async () => {
  project.commit({ '.claude/skills/summary/SKILL.md': skillText('summary') });
  machine.home.git('clone', '-q', '--bare', project.path, `${machine.root}/origin.git`);
  project.git('remote', 'add', 'origin', `${machine.root}/origin.git`);
  const model = await startModelServer([{ text: 'All quiet.' }]);
  const outcome = await start(['run', 'summary', '--json', '-y'], { env: claudeEnvironment(model.url) }).done;
  model.close();
  expect(outcome.json(), outcome.stderr).toMatchObject({ status: 'succeeded', report: 'All quiet.' });
});

it('serves the API and the pages', async () => {
  const { child, output, done } = start(['serve', '--data', `${machine.root}/data`, '--port', '0', '--json']);
  try {
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain('\n');
    const { url } = JSON.parse(output.stdout);
    expect(await (await fetch(`${url}/api/v1/openapi.json`)).json()).toHaveProperty('paths');
    expect(await (await fetch(url)).text()).toContain('<script');
  } finally {
    child.kill();
    await done;
  }
});
