import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPackets, writePackets } from '../../src/git/connection.ts';

test('packets read back the same however the stream is cut', async () => {
  const packets = fc.array(fc.oneof(fc.string({ unit: 'grapheme' }), fc.integer({ min: 0, max: 2 })));
  await fc.assert(
    fc.asyncProperty(packets, fc.integer({ min: 1, max: 20 }), async (written, size) => {
      const bytes = Buffer.from(writePackets(written));
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
      }
      const read = [];
      for await (const packet of readPackets(chunks()))
        read.push(typeof packet === 'number' ? packet : packet.toString().slice(0, -1));
      expect(read).toEqual(written);
    }),
  );
});
