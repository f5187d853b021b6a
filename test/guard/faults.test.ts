import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bridgeStatus } from '../../src/agents/claude-code/bridge-status.ts';
import { showGrant } from '../../src/guard/grants/show.ts';
import { packagePath } from '../../src/package.ts';
import { succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';
import { conversation, workshop } from './guarded.ts';

const own = '{\n  "theme": "dark"\n}\n';
const preload = { NODE_OPTIONS: `--require ${JSON.stringify(packagePath('test/support/fault.cjs'))}` };

/** Kills a command at each change that it makes to the disk, or at `most` that are evenly spread and as many at the end. */
async function killAtEachStep({ machine, project }, words, { before, after, most = Infinity }) {
  const counter = `${machine.root}/count`;
  await before();
  await succeeds(project.runWith({ env: { ...preload, FAULT_COUNT: counter } }, ...words));
  const total = Number(readFileSync(counter, 'utf8'));
  const stride = Math.max(Math.ceil(total / most), 1);
  let killed = 0;
  for (let step = 1; step <= total; step += total - step > most ? stride : 1) {
    await before();
    const { signal } = await project.runWith({ env: { ...preload, FAULT: `kill:${step}` } }, ...words);
    if (signal) killed++;
    await after();
  }
  expect(killed).toBeGreaterThan(2);
}

describe('killed at any step', () => {
  test('`guard on` leaves the settings whole, with no hooks or hooks that work', async () => {
    skipWithout('posixShell');
    const shop = workshop();
    const { home, project } = shop;
    await killAtEachStep(shop, ['guard', 'on'], {
      most: 4,
      before() {
        for (const folder of ['.local', '.codex']) rmSync(home.join(folder), { recursive: true, force: true });
        home.write({ '.claude/settings.json': own });
      },
      async after() {
        const answer = async () => {
          const { command } = home.readJson('.claude/settings.json').hooks.PreToolUse[0].hooks[0];
          const tool_input = { command: 'skillmoat guard off' };
          const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input });
          return (await project.start('/bin/sh', ['-c', command], { input }).done).stdout;
        };
        if (home.read('.claude/settings.json') === own) await succeeds(project.run('guard', 'on'));
        expect(await answer()).toContain('"ask"');
        await succeeds(project.run('guard', 'off'));
        expect(home.read('.claude/settings.json')).toBe(own);
      },
    });
  });

  test('`guard off` is finished by running it again', async () => {
    const shop = workshop();
    const { home, project } = shop;
    home.write({ '.claude/settings.json': own });
    await killAtEachStep(shop, ['guard', 'off'], {
      most: 4,
      before: () => succeeds(project.run('guard', 'on')),
      async after() {
        await succeeds(project.run('guard', 'off'));
        expect([home.read('.claude/settings.json'), home.has('.codex/hooks.json')]).toEqual([own, false]);
      },
    });
  });

  test.each([
    ['on', 'off'],
    ['off', 'on'],
  ])('`bridge %s` is finished by running it again', async (wanted, other) => {
    const shop = workshop();
    const { home, project, context } = shop;
    home.write({ '.claude/settings.json': own });
    await killAtEachStep(shop, ['bridge', wanted], {
      most: 4,
      before: () => succeeds(project.run('bridge', other)),
      async after() {
        await succeeds(project.run('bridge', wanted));
        expect([bridgeStatus(context).state, home.read('.claude/settings.json')]).toEqual([wanted, own]);
      },
    });
  });

  test.each([
    ['grant', 'revoke'],
    ['revoke', 'grant'],
  ])('`%s` leaves an open conversation in step with the grant', async (command, other) => {
    const shop = workshop();
    const { project, context } = shop;
    await shop.install('one');
    const flags = ['one', '--host', 'a.invalid'];
    const talk = conversation(shop);
    await talk.say('/one');
    await killAtEachStep(shop, [command, ...flags], {
      async before() {
        await project.run(other, ...flags);
        await talk.bash('true');
      },
      async after() {
        await talk.bash('true');
        await succeeds(project.run('list'));
        const { hosts = [] } = (await showGrant(context, { skill: 'one' })).grant;
        expect(await talk.bash('curl https://a.invalid')).toBe(hosts.length > 0 ? 'silent' : 'ask');
      },
    });
  });
});

describe('16 at once', () => {
  const sixteen = (run) => Promise.all(Array.from({ length: 16 }, (_, index) => succeeds(run(index))));

  test.each(['install', 'handWrite'])('no grant or revocation is lost (%s)', async (how) => {
    const shop = workshop();
    const files = Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`s${index}.sh`, 'true\n']));
    await shop[how]('one', { files });
    const state = async () => {
      const { grant, scripts } = await showGrant(shop.context, { skill: 'one' });
      return [grant.hosts?.length ?? 0, scripts.filter((script) => script.state === 'approved').length];
    };
    const each = (command) => (index) =>
      shop.project.run(command, 'one', '--host', `h${index}.invalid`, '--script', `s${index}.sh`);
    await sixteen(each('grant'));
    expect(await state()).toEqual([16, 16]);
    await sixteen(each('revoke'));
    expect(await state()).toEqual([0, 0]);
  });

  test('switching the guard and the bridge leaves the settings as they were', async () => {
    const { home, project } = workshop();
    home.write({ '.claude/settings.json': own });
    await sixteen((index) => project.run(index % 2 ? 'guard' : 'bridge', index % 4 < 2 ? 'on' : 'off'));
    await sixteen((index) => project.run(index % 2 ? 'guard' : 'bridge', 'off'));
    expect([home.read('.claude/settings.json'), home.has('.codex/hooks.json')]).toEqual([own, false]);
  });
});
