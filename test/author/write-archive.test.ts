import { execFileSync } from 'node:child_process';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitsPlainHeader, writeArchive } from '../../src/archive/write-archive.ts';
import { executable } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

const file = (path, text = path, isExecutable = false) => ({
  path,
  bytes: Buffer.from(text),
  executable: isExecutable,
});

test('tar unpacks the same bytes and execute bits, whatever the order that they were given in', async () => {
  const long = `${'名'.repeat(60)}.md`;
  const files = [file('scripts/run.sh', 'echo', true), file('empty', ''), file(long)];
  const archive = await writeArchive(files);
  expect(await writeArchive(files.toReversed())).toEqual(archive);
  expect([...archive.subarray(4, 8)]).toEqual([0, 0, 0, 0]);

  const folder = scratch().folder('unpacked');
  execFileSync('tar', ['-xzmf', '-'], { cwd: folder.path, input: archive });
  expect(folder.tree()).toEqual({ 'scripts/run.sh': executable('echo'), empty: '', [long]: long });
});

test('a path is said to fit exactly when it is written without an extended header', async () => {
  const segment = fc.tuple(fc.constantFrom('a', 'é'), fc.integer({ min: 1, max: 110 })).map(([s, n]) => s.repeat(n));
  await fc.assert(
    fc.asyncProperty(fc.array(segment, { minLength: 1, maxLength: 4 }), async (segments) => {
      const path = segments.join('/');
      const typeFlag = gunzipSync(await writeArchive([file(path)]))[156];
      expect(fitsPlainHeader(path)).toBe(typeFlag === 48);
    }),
  );
});
