import { expect, it } from 'vitest';
import { commandTable } from '../../src/cli/command-table.ts';
import { packageVersion } from '../../src/package.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

it.each([
  [['ad'], 'did you mean `skillmoat add`?'],
  [['add'], 'needs SOURCE'],
  [['add', 'a/b', '--skil', 'x'], 'did you mean --skill?'],
  [['add', 'a/b', '--skill', '-y'], '--skill needs a value'],
  [['add', 'a/b', '-a', 'claud-code'], 'did you mean claude-code?'],
  [['add', 'a/b', 'c/d'], 'does not take the argument "c/d"'],
  [['list', '--json=no'], 'takes no value'],
  [['cache', 'prune', '--older-than', 'soon'], 'needs a number'],
])('exits 2 for %j', async (words, message) => {
  const { stdout, stderr } = await exits(2, scratch().project.run(...words));
  expect([stdout, stderr]).toEqual(['', expect.stringContaining(message)]);
});

it('prints its version, and help that names every command', async () => {
  const { project } = scratch();
  expect((await succeeds(project.run('-v'))).stdout).toBe(`${packageVersion()}\n`);
  const { stdout } = await succeeds(project.run());
  for (const { name } of commandTable) expect(stdout).toContain(`  ${name} `);
  expect((await succeeds(project.run('i', '-h'))).stdout).toContain('--frozen');
});
