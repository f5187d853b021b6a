import { randomBytes } from 'node:crypto';
import { setImmediate as otherWork } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { WordIndex, wordsOf } from '../../src/server/directory/search/word-index.ts';
import { readSetting, writeSetting } from '../../src/server/settings/settings.ts';
import { openStore } from '../../src/server/store.ts';
import { seal, unseal } from '../../src/server/vault/seal.ts';
import { createContext } from '../../src/settings/context.ts';
import { scratch } from '../support/scratch.ts';
import { onEachEngine } from './engines.ts';

test('sealed content opens only unchanged, with its key, in its place', () => {
  const key = randomBytes(32);
  fc.assert(
    fc.property(fc.uint8Array(), fc.nat(), fc.integer({ min: 1, max: 255 }), (content, position, flip) => {
      const sealed = seal(key, content, 'here');
      expect(unseal(key, sealed, 'here').equals(content)).toBe(true);
      expect(() => unseal(key, sealed, 'there')).toThrow('cannot be decrypted');
      expect(() => unseal(randomBytes(32), sealed, 'here')).toThrow('cannot be decrypted');
      expect(() => unseal(key, sealed.subarray(0, position % sealed.length), 'here')).toThrow('cannot be decrypted');
      sealed[position % sealed.length] ^= flip;
      expect(() => unseal(key, sealed, 'here')).toThrow('cannot be decrypted');
    }),
  );
});

test('after any changes, the index finds what reading every skill finds, and a short page starts a long one', () => {
  const words = fc
    .array(fc.stringMatching(/^[ab]{1,3}$/), { minLength: 1, maxLength: 3 })
    .map((list) => list.join('-'));
  const skill = fc.record({
    id: fc.integer({ min: 1, max: 300 }),
    name: words,
    description: words,
    installs: fc.nat(5),
    gone: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(skill, { maxLength: 600, size: 'max' }),
      words,
      fc.integer({ min: 1, max: 5 }),
      (changes, query, most) => {
        const index = new WordIndex();
        for (const change of changes) {
          if (change.gone) index.delete(change.id);
          else index.set(change);
        }
        const has = ({ name, description }, term) => `-${name}-${description}`.includes(`-${term}`);
        const hits = [...new Map(changes.map((change) => [change.id, change])).values()].filter(
          (latest) => !latest.gone && query.split('-').every((term) => has(latest, term)),
        );
        const all = index.search(query, 1000);
        expect(new Set(all.ids)).toEqual(new Set(hits.map(({ id }) => id)));
        expect(index.search(query, most)).toEqual({ ids: all.ids.slice(0, most), total: hits.length });
      },
    ),
    { numRuns: 50 },
  );
});

test('an index of many pages loses no skill', () => {
  const index = new WordIndex();
  for (let id = 1; id <= 30_000; id++)
    index.set({ id, name: `n${id}x`, description: `all part${id % 3}`, installs: id });
  expect(index.search('all part1', 2)).toEqual({ ids: [29_998, 29_995], total: 10_000 });
  expect(index.search('n20000x', 2)).toEqual({ ids: [20_000], total: 1 });
});

test('any text is found by each of its words, and by no other', () => {
  const text = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 200, size: 'max' }), (texts) => {
      const index = new WordIndex();
      texts.forEach((description, at) => index.set({ id: at + 1, name: '', description, installs: 0 }));
      const words = texts.map(wordsOf);
      for (const term of words.flat().slice(0, 20)) {
        const ids = words.flatMap((own, at) => (own.some((word) => word.startsWith(term)) ? [at + 1] : []));
        expect(index.search(term, 1000).ids).toEqual(ids);
      }
    }),
    { numRuns: 30 },
  );
});

test('words are found without case or accents, and in scripts without spaces', () => {
  expect(wordsOf('Résumé PDF_tools 文档v2')).toEqual(['resume', 'pdf', 'tools', '文', '档', 'v2']);
});

test('the client reads a stream however it is cut into pieces, and never takes part of one for the whole', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ unit: 'grapheme' })),
      fc.integer({ min: 1, max: 40 }),
      fc.nat(),
      async (names, size, cut) => {
        const whole = Buffer.from(`${names.map((name) => `${JSON.stringify({ name })}\n`).join('')}{"end":true}\n`);
        const read = async (bytes: Buffer) => {
          const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
            bytes.subarray(at * size, (at + 1) * size),
          );
          const fetch = async () =>
            new Response(new Blob(pieces).stream(), { headers: { 'content-type': 'application/x-ndjson' } });
          const seen: string[] = [];
          for await (const { name } of await createClient({ fetch }).exportAccountSkills()) seen.push(name);
          return seen;
        };
        expect(await read(whole)).toEqual(names);
        await expect(read(whole.subarray(0, cut % whole.length))).rejects.toMatchObject({ code: 'cut_short' });
      },
    ),
    { numRuns: 50 },
  ));

onEachEngine((engine) => {
  test('transactions that overlap keep every commit and no rollback, and readers see neither early', async () => {
    const context = createContext({ env: { ...scratch().env, ...(await engine.emptyDatabase()) } });
    const { db, database } = await openStore(context, {});
    onTestFinished(() => db.destroy());
    await fc.assert(
      fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 6 }), async (commits) => {
        await writeSetting(db, 'url', '');
        const append = (commit: boolean) =>
          db.transaction().execute(async (tx) => {
            await database.lock(tx, 'test');
            const before = await readSetting(tx, 'url');
            await writeSetting(tx, 'url', before + (commit ? 'c' : 'r'));
            await otherWork();
            expect(await readSetting(db, 'url')).toBe(before);
            if (!commit) throw new Error('rolled back');
          });
        await Promise.allSettled(commits.map(append));
        expect(await readSetting(db, 'url')).toBe('c'.repeat(commits.filter(Boolean).length));
      }),
      { numRuns: 25 },
    );
  });
});
