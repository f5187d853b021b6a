import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { skillArchive, startTeam } from '../support/server.ts';
import { stopsAfter } from './engines.ts';

test.runIf(process.platform === 'linux')(
  'while the disk takes no writes, a change says so and reading goes on',
  async () => {
    const team = await stopsAfter(startTeam(scratch(), { args: ['--no-runner'] }));
    const { api } = await team.member();
    const push = async (name) => api.pushAccountSkill({ params: { name }, body: await skillArchive(name) });
    const limitFiles = (size) => execFileSync('prlimit', ['--pid', String(team.child.pid), `--fsize=${size}:`]);
    await push('kept');
    await team.withStore(({ db }) => db.updateTable('tokens').set({ lastUsedAt: null }).execute());

    limitFiles(1);
    await expect(push('later')).rejects.toThrow("the server's disk is full");
    expect((await api.listAccountSkills()).items).toMatchObject([{ name: 'kept' }]);
    limitFiles('unlimited');
    expect((await push('later')).version).toBe(1);
  },
);
