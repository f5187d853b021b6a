import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { adapterOf } from '../../src/agents/registry.ts';
import { succeeds } from '../support/scratch.ts';
import { drivers } from './driver.ts';
import { stage } from './stage.ts';

// The real program runs where /etc is a copy in memory, which holds the scratch machine's settings and is root's.

test.each(drivers)('--managed holds $id in a repository that switches hooks off', async (agent) => {
  const { machine, project, home, install, script, folderOf, made, guardStatus } = await stage(agent);
  await install({ one: {} });
  project.write(agent.hooksOff);
  agent.welcome?.(machine, project.path);
  const guardOn = () => succeeds(project.run('guard', 'on', '--managed', '-a', agent.id, '--json'));
  await guardOn();
  const settings = machine.folder(`managed/${agent.id}`);
  // Some agents would ignore the file where it really lies, since others than root can change it there.
  const problems = (await guardStatus()).problems.filter(({ reason }) => !reason.includes('other'));
  expect(problems).toEqual([]);
  expect((await guardOn()).json()).toMatchObject({ switched: [{ changed: false }] });

  const own = adapterOf(agent.id).machine.linux;
  const others = readdirSync('/etc').filter((name) => name !== basename(own));
  const mounts = [
    ['--unshare-user', '--uid', '0', '--dev-bind', '/', '/', '--perms', '755', '--tmpfs', '/etc'],
    ...others.map((name) => ['--ro-bind-try', `/etc/${name}`, `/etc/${name}`]),
    ['--ro-bind', settings.path, own],
  ].flat();
  script.push(agent.activate('one', folderOf('one')), agent.shell('touch ordinary'), agent.shell('touch ~/outside'));
  const env = { PWD: project.path };
  await succeeds(project.start('bwrap', [...mounts, agent.program, ...agent.unattended('go')], { env }).done);
  expect(made('ordinary', home.join('outside'))).toEqual(['ordinary']);

  await succeeds(project.run('guard', 'off', '--managed', '-a', agent.id));
  expect(machine.folder(`managed/${agent.id}`).tree()).toEqual({});
});
