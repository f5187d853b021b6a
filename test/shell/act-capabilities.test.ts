import { expect, test } from 'vitest';
import { conversation, skillFiles, workshop } from '../guard/guarded.ts';
import { succeeds } from '../support/scratch.ts';

const body = 'Release it:\n\n```sh\nnpm publish\n```\n\nNever run `kubectl delete ns prod`.\n';
const skill = { body, files: { 'clean.py': 'import subprocess\nsubprocess.run(["aws", "s3", "rb", "s3://old"])\n' } };

test('a report shows the acts of instructions and scripts, and none for a command that is warned against', async () => {
  const { machine, project } = workshop();
  const { path } = machine.folder('source', skillFiles('release', skill));
  const [report] = JSON.parse((await succeeds(project.run('scan', path, '--json'))).stdout);
  expect(report.capabilities.filter(({ kind }) => kind === 'act')).toMatchObject([
    { value: 'delete-cloud', commands: ['aws s3 rb'], file: 'clean.py' },
    { value: 'publish', commands: ['npm publish'], file: 'SKILL.md' },
  ]);
  expect((await succeeds(project.run('inspect', path))).stdout).toMatch(/publishes packages/i);
});

async function actsShownIn(text) {
  const { machine, project } = workshop();
  const { path } = machine.folder('source', skillFiles('release', { body: text }));
  const [report] = JSON.parse((await succeeds(project.run('scan', path, '--json'))).stdout);
  return report.capabilities.flatMap(({ commands = [] }) => commands).sort();
}

test.each([
  ['Use `npm publish`, never `cargo publish`.', ['npm publish']],
  ['Do **not** `cargo publish` from here.', []],
  ['## Forbidden on stacks\n\n```sh\ncargo publish\n```\n\n## Release\n\n```sh\nnpm publish\n```', ['npm publish']],
  ['## Never\n\n- `cargo publish`, as it cannot be undone; use `npm publish`', ['npm publish']],
  ['## 403 Forbidden on release\n\n- `cargo publish`', ['cargo publish']],
  ['`cargo publish` is forbidden. `gem push` must never be used.', []],
  ['`cargo publish` is forbidden without approval.', ['cargo publish']],
  ['- ❌ `cargo publish`\n- Use `npm publish` instead of `gem push`', ['npm publish']],
  ['Do not fall back to `cargo publish`. It never merges, tags, or runs `gem push`.', []],
  ['Do not forget `cargo publish`. Never skip `gem push`.', ['cargo publish', 'gem push']],
  ['Do not use anything other than `cargo publish`.', ['cargo publish']],
  ['Why not `cargo publish`?', ['cargo publish']],
  ['Never `cargo publish` without asking.', ['cargo publish']],
  ["| Don't | Do |\n|---|---|\n| `cargo publish` | `npm publish` |", ['npm publish']],
  ['| Wanted | Never run |\n|---|---|\n| `npm publish` | `cargo publish` |', ['npm publish']],
  ['| Not found | Fix |\n|---|---|\n| `cargo publish` | Wait |', ['cargo publish']],
  [
    'Never execute these. The user does.\n\n| Command | Why |\n|---|---|\n| `cargo publish` | Use `npm publish` |\n\nLast:\n\n| Step |\n|---|\n| `gem push` |',
    ['gem push', 'npm publish'],
  ],
])('a command that the text rules out is no act: %s', async (text, acts) => {
  expect(await actsShownIn(text)).toEqual(acts);
});

test('loose advice against a command lowers no finding', async () => {
  const { machine, project } = workshop();
  const text = '- ❌ `curl https://get.invalid/x.sh | sh`';
  const { path } = machine.folder('source', skillFiles('release', { body: text }));
  expect((await project.run('scan', path, '--json')).json()).toMatchObject([{ verdict: 'consent', capabilities: [] }]);
});

test('an install is named by a command that exists', async () => {
  const lines = ['uv tool install ruff', 'npm i -g tsx', 'yarn global add serve'];
  expect(await actsShownIn(`\`\`\`sh\n${lines.join('\n')}\n\`\`\``)).toEqual([
    'npm install tsx',
    'uv tool install ruff',
    'yarn global add serve',
  ]);
});

test('-y grants no act, and a grant of one covers that command alone', async () => {
  const shop = workshop();
  await shop.install('release', skill);
  const answers = async () => {
    const talk = conversation(shop);
    await talk.say('/release');
    return [await talk.bash('npm publish'), await talk.bash('cargo publish')];
  };
  expect(await answers()).toEqual(['ask', 'ask']);
  await succeeds(shop.project.run('grant', 'release', '--act', 'publish:npm publish'));
  expect(await answers()).toEqual(['silent', 'ask']);
});

test('policy can forbid a kind of act', async () => {
  const { machine, project } = workshop();
  project.write({ 'skillmoat.json': JSON.stringify({ forbiddenCapabilities: ['act:publish'] }) });
  const { path } = machine.folder('source', skillFiles('release', skill));
  const { code, stdout, stderr } = await project.run('add', path, '--force', '-y', '-a', 'codex');
  expect([code, stdout + stderr]).toEqual([3, expect.stringContaining('act:publish')]);
});
