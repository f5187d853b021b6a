import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readArchive } from '../../src/archive/read-archive.ts';
import { SkillmoatError } from '../../src/error.ts';
import { tarOf, withZipField, zipOf } from '../support/archives.ts';
import { executable, link } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

const limits = { files: 20, fileBytes: 100_000, totalBytes: 300_000 };
const formats = { zip: zipOf, tar: tarOf, 'tar.gz': async (files) => gzipSync(await tarOf(files)) };

async function read(bytes) {
  const entries = await readArchive(bytes, limits);
  const describeEntry = (entry, text) => (entry.link ? link(text) : entry.executable ? executable(text) : text);
  return Object.fromEntries(
    entries.map((entry) => [entry.path, describeEntry(entry, String(Buffer.from(entry.bytes)))]),
  );
}

const files = { 'a/SKILL.md': 'text', 'a/run.sh': executable('true'), 'a/日本語.md': '', 'a/alias': link('run.sh') };

describe.each(Object.entries(formats))('%s', (_name, pack) => {
  test('gives each path with its bytes, execute bit and link', async () => {
    expect(await read(await pack(files))).toEqual(files);
  });

  test.each(['../x', '/etc/x', 'a/../../x', 'C:/x', 'a\\..\\..\\x'])('refuses the path %s', async (path) => {
    await expect(read(await pack({ [path]: 'x' }))).rejects.toMatchObject({ code: 'unsafe_path' });
  });

  test('refuses a file below a link, and one path spelt twice', async () => {
    for (const clash of [
      { a: link('/tmp'), 'a/x': 'x' },
      { a: '1', './a': '2' },
    ])
      await expect(read(await pack(clash))).rejects.toMatchObject({ code: 'unsafe_path' });
  });

  test.each([
    ['files', 21, 1],
    ['bytes in a file', 1, 100_001],
    ['bytes in all', 4, 90_000],
  ])('refuses too many %s', async (_what, number, size) => {
    const many = Object.fromEntries(Array.from({ length: number }, (_, index) => [`f${index}`, Buffer.alloc(size)]));
    await expect(read(await pack(many))).rejects.toMatchObject({ code: 'too_large' });
  });

  test('leaves out what macOS adds', async () => {
    const litter = { '__MACOSX/._a': Buffer.from([0, 5, 0x16, 7]), '.DS_Store': 'x', '._kept': 'x' };
    expect(await read(await pack(litter))).toEqual({ '._kept': 'x' });
  });

  test('damaged bytes give entries or a Skillmoat error', async () => {
    const whole = await pack(files);
    const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(edits, fc.option(fc.nat(whole.length)), async (changes, length) => {
        const damaged = Buffer.from(whole);
        for (const [at, byte] of changes) damaged[at] = byte;
        const outcome = await readArchive(damaged.subarray(0, length ?? undefined), limits).catch((error) => error);
        expect(Array.isArray(outcome) || outcome instanceof SkillmoatError).toBe(true);
      }),
    );
  });
});

test.each(['zip', 'tar', 'tar.gz'])('reads the %s that git writes', async (format) => {
  const { repository, env } = scratch();
  const cwd = repository('source', files).path;
  expect(await read(execFileSync('git', ['archive', `--format=${format}`, 'HEAD'], { cwd, env }))).toEqual(files);
});

test('a hard link is a copy of the earlier file', async () => {
  expect(await read(await tarOf({ a: 'x', b: { target: 'a', type: 'link' } }))).toEqual({ a: 'x', b: 'x' });
});

test.each([
  ['an entry that is larger than it claims', withZipField(zipOf({ a: Buffer.alloc(9e6) }), 'size', 10), /size/],
  ['an encrypted entry', withZipField(zipOf({ a: 'x' }), 'flags', 1), /encrypted/],
  ['an unknown compression method', withZipField(zipOf({ a: 'x' }), 'method', 14), /method 14/],
  ['a web page', Buffer.from('<html>'), /not a zip, tar or gzip/],
])('says what is wrong with %s', async (_what, bytes, message) => {
  await expect(read(bytes)).rejects.toThrow(message);
});
