import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { listCodexHooks } from '../../src/agents/codex/list-hooks.ts';
import { packagePath } from '../../src/package.ts';
import { codexEnvironment } from '../support/agents.ts';
import { loopbackOnly } from '../support/machine.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';
import { openTerminal } from '../support/terminal.ts';
import { realAgents, workshop } from './guarded.ts';

const guardFolder = '.local/share/skillmoat/guard';
const launcher = `${guardFolder}/skillmoat-hook`;

const losses = {
  'its launcher': ({ home }) => rmSync(home.join(guardFolder), { recursive: true }),
  'its copy of Skillmoat': ({ home }) => rmSync(home.join(guardFolder, 'copies'), { recursive: true }),
  // The Node that was there is gone, and PATH has no other.
  'Node.js': ({ home }) =>
    writeFileSync(home.join(launcher), home.read(launcher).replace(/^node=.*/m, 'node=/gone/node; PATH=/gone')),
};

const remedy = (missing) =>
  new RegExp(`because ${missing} is missing.*npx skillmoat guard on`.replaceAll(' ', '\\s+'), 's');

test('Claude Code refuses a call, and says what to run, when a part of the guard is gone', async () => {
  const [{ run, shell }, shop] = [realAgents[0], workshop()];
  for (const [missing, lose] of Object.entries(losses)) {
    await shop.guardOn();
    lose(shop);
    expect((await run(shop, 'work', [shell('touch made')])).seen).toMatch(remedy(missing));
    expect(shop.project.has('made')).toBe(false);
  }
  await shop.guardOn();
  await run(shop, 'work', [shell('touch made')]);
  expect(shop.project.has('made')).toBe(true);
});

// Only its terminal shows a hook's words.
test.each(Object.keys(losses))('Codex refuses a prompt, and says what to run, without %s', async (missing) => {
  const shop = workshop();
  const model = await startModelServer([]);
  onTestFinished(model.close);
  shop.home.write({ '.codex/config.toml': `[projects."${shop.project.path}"]\ntrust_level = "trusted"\n` });
  await shop.guardOn();
  losses[missing](shop);
  const env = codexEnvironment(shop.machine, model.url);
  await openTerminal(shop.machine, shop.project, ['--no-daemon', 'work'], { env, program: [programs.codex] }).shows(
    remedy(missing),
  );
  expect(model.seen()).not.toContain('"work"');
});

test('guard on changes no settings and no launcher if its hook does not start', async () => {
  const { machine, project, home, guardOn } = workshop();
  const broken = machine.folder('broken');
  for (const name of ['dist', 'package.json']) cpSync(packagePath(name), broken.join(name), { recursive: true });
  broken.write({ 'dist/hook-main.cjs': 'throw new Error("torn")' });
  const brokenOn = () =>
    exits(1, project.start(process.execPath, [broken.join('dist/skillmoat.cjs'), 'guard', 'on']).done);

  expect((await brokenOn()).stderr).toMatch(/hook does not start.*torn/s);
  expect([home.has('.claude'), home.has('.codex')]).toEqual([false, false]);
  await guardOn();
  const working = home.read(launcher);
  await brokenOn();
  expect(home.read(launcher)).toBe(working);
});

test("guard on repairs a launcher's mode, and keeps Codex's trust in hooks whose text it changes", async () => {
  skipWithout('fileModes');
  const { machine, project, home, withCodex } = workshop();
  const inForce = async () =>
    (await succeeds(project.runWith(withCodex(), 'guard', 'status', '--json')))
      .json()
      .agents.slice(0, 2)
      .map((agent) => agent.inForce);
  await succeeds(project.run('guard', 'on'));
  // As release 0.1.0 wrote them, and trusted by the user.
  const hooks = home.read('.codex/hooks.json').replace(/test -x .*?>&2; /g, '');
  home.write({ '.codex/hooks.json': hooks });
  const listed = await listCodexHooks({
    program: programs.codex,
    cwd: home.path,
    env: { ...machine.env, ...loopbackOnly },
  });
  const trust = listed.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  home.write({ '.codex/config.toml': trust.join('') });
  chmodSync(home.join(launcher), 0o644);

  await succeeds(project.run('guard', 'on'));
  expect(home.read('.codex/hooks.json')).toBe(hooks);
  await succeeds(project.runWith(withCodex(), 'guard', 'on'));
  expect(home.read('.codex/hooks.json')).not.toBe(hooks);
  expect(await inForce()).toEqual([true, true]);
});
