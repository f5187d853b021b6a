import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkout, createUser, exits, skillText, succeeds } from './machine.mjs';

const agents = ['-a', 'claude-code', 'codex', '-y'];
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const withFault = (env) => ({
  env: { NODE_OPTIONS: `--require ${JSON.stringify(join(checkout, 'test/support/fault.cjs'))}`, ...env },
});

test('installs from a folder with the digest and lock of any system, sees an edit, restores and removes', async () => {
  const user = createUser();
  const files = { 'SKILL.md': skillText('one'), 'notes/résumé.md': 'a\n' };
  for (const [path, text] of Object.entries(files)) user.write({ [`source/one/${path}`]: text });
  await succeeds(user.run('add', '.\\source\\one', ...agents));
  const { source, digest } = JSON.parse(user.read('skills-lock.json')).skills.one;
  const lines = Object.entries(files).map(([path, text]) => `${path}\0${sha256(text)}\n`);
  assert.deepEqual({ source, digest }, { source: './source/one', digest: `sha256:${sha256(lines.join(''))}` });
  assert.equal(user.read('.claude/skills/one/notes/résumé.md'), 'a\n');
  assert.match(user.read('.claude/skills/.gitattributes'), /\* -text/);

  user.write({ '.agents/skills/one/notes/résumé.md': 'mine' });
  assert.deepEqual(await user.statuses(), ['modified']);
  await succeeds(user.run('install', '--frozen', '--discard'));
  await succeeds(user.run('check'));
  await succeeds(user.run('remove', 'one', '-y'));
  assert.equal(user.has('.agents/skills/one') || user.has('.claude/skills/one'), false);
});

test("installs from a site into the user's profile, and updates", async (t) => {
  const user = createUser();
  let text = skillText('web');
  const site = createServer(({ url }, response) => {
    const entry = {
      name: 'web',
      description: 'Web work',
      type: 'skill-md',
      url: '/web/SKILL.md',
      digest: `sha256:${sha256(text)}`,
    };
    const index = { $schema: 'https://schemas.agentskills.io/discovery/0.2.0/schema.json', skills: [entry] };
    const page = { '/.well-known/agent-skills/index.json': JSON.stringify(index), '/web/SKILL.md': text }[url];
    response.writeHead(page ? 200 : 404).end(page);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close());
  await succeeds(user.run('add', `http://127.0.0.1:${site.address().port}`, '-g', ...agents));
  text = skillText('web', 'Newer.\n');
  await succeeds(user.run('update', '-g', '-y'));
  assert.equal(user.read(join(user.home, '.claude/skills/web/SKILL.md')), text);
});

test('an update that is killed leaves the old version or the new, whole, and no dead claim holds up the next command', async () => {
  const user = createUser();
  const publish = (version) =>
    user.write({ 'source/one/SKILL.md': skillText('one', version), 'source/one/a.md': version });
  publish('v0');
  await succeeds(user.run('add', './source/one', ...agents));
  publish('v1');
  await succeeds(user.runWith(withFault({ FAULT_COUNT: join(user.root, 'count') }), 'update', '-y'));
  const steps = Number(user.read('../count'));
  const state = join(user.home, '.local/state/skillmoat');
  const claims = readdirSync(state, { recursive: true }).filter((path) => path.endsWith('claims'));
  assert.ok(claims.length > 0);

  const outcomes = new Set();
  for (let step = steps - 1; step > steps / 3; step -= Math.ceil(steps / 8)) {
    const [before, next] = [user.read('.agents/skills/one/a.md'), `v${step}`];
    publish(next);
    assert.notEqual((await user.runWith(withFault({ FAULT: `kill:${step}` }), 'update', '-y')).code, 0);
    // The id of the killed process now belongs to one that lives.
    for (const folder of claims) user.write({ [join(state, folder, `${process.pid}._reused`)]: '' });
    assert.deepEqual(await user.statuses(), ['ok']);
    const now = user.read('.claude/skills/one/a.md');
    assert.ok([before, next].includes(now));
    assert.deepEqual(readdirSync(join(user.project, '.agents/skills')).sort(), ['.gitattributes', 'one']);
    outcomes.add(now === next ? 'finished' : 'undone');
  }
  assert.deepEqual([...outcomes].sort(), ['finished', 'undone']);
});

test('commands at once take turns, and a rename that is refused for a moment is tried again', async () => {
  const user = createUser();
  const names = ['a', 'b', 'c'];
  for (const name of names) user.write({ [`source/${name}/SKILL.md`]: skillText(name) });
  user.write({
    '../busy.cjs': `const fs = require('node:fs'), { renameSync } = fs, refused = new Set();
      fs.renameSync = (from, to) => {
        if (refused.has(from) && !to.endsWith(process.env.HELD)) return renameSync(from, to);
        refused.add(from);
        throw Object.assign(new Error('EBUSY: ' + from), { code: 'EBUSY' });
      };`,
  });
  const busy = (HELD) => ({ env: { NODE_OPTIONS: `--require ${JSON.stringify(join(user.root, 'busy.cjs'))}`, HELD } });
  await Promise.all(names.map((name) => succeeds(user.runWith(busy('nothing'), 'add', `./source/${name}`, ...agents))));
  const { stderr } = await exits(1, user.runWith(busy('skills-lock.json'), 'remove', 'a', '-y'));
  assert.match(stderr, /another program has that path open/);
  rmSync(join(user.project, 'source'), { recursive: true });
  assert.deepEqual(await user.statuses(), ['ok', 'ok', 'ok']);
});
