import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

const body = 'Wörds to read.\n'.repeat(30_000);

/** Touching `process.stdout` makes the pipe one that refuses a write when it is full. */
it.each([
  ['waits', ''],
  ['refuses', '--require ./touch.cjs'],
])('loses nothing in a full pipe that %s, and is quiet about a closed one', async (_kind, flags) => {
  skipWithout('posixShell');
  const { project } = scratch();
  project.write({ 'long/SKILL.md': skillText('long', { body }), 'touch.cjs': 'process.stdout;' });
  const piped = (reader) =>
    succeeds(
      project.start('bash', [
        '-o',
        'pipefail',
        '-c',
        `node ${flags} "$0" use ./long -y | ${reader}`,
        programs.skillmoat,
      ]).done,
    );
  expect((await piped('(read -r first; sleep 0.2; cat)')).stdout.includes(body.trimEnd())).toBe(true);
  expect((await piped('head -c 1')).stderr).not.toContain('EPIPE');
});

it('keeps compiled code in the cache, one file a command, and writes nothing into the package', async () => {
  const { project, home } = scratch();
  project.write({ 'long/SKILL.md': skillText('long') });
  const shipped = () => readdirSync(dirname(programs.skillmoat), { recursive: true });
  const before = shipped();
  for (const _time of [1, 2]) await succeeds(project.run('add', './long', '-a', 'codex', '-y'));
  expect(readdirSync(home.join('.cache/skillmoat/compiled'))).toEqual(['add']);
  expect(shipped()).toEqual(before);
});
