import { randomBytes } from 'node:crypto';
import { setImmediate as otherWork } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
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
