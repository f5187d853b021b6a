/** Git's framing: four hex digits of length, then the data. A length under 4 is a marker with no data. */
export const markers = { flush: 0, delimiter: 1, responseEnd: 2 } as const;

export type Packet = Buffer | (typeof markers)[keyof typeof markers];

export function writePackets(packets: readonly (string | number)[]): string {
  const length = (value: number) => value.toString(16).padStart(4, '0');
  return packets
    .map((packet) =>
      typeof packet === 'number' ? length(packet) : `${length(Buffer.byteLength(packet) + 5)}${packet}\n`,
    )
    .join('');
}

/** The packets of a stream. It ends early at anything that is not one. */
export async function* readPackets(chunks: AsyncIterable<Buffer>): AsyncGenerator<Packet, void> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length >= 4) {
      const length = Number(`0x${rest.toString('latin1', 0, 4)}`);
      if (Number.isNaN(length) || length === 3) return;
      if (length > rest.length) break;
      yield length < 4 ? (length as Packet) : rest.subarray(4, length);
      rest = rest.subarray(Math.max(length, 4));
    }
  }
}
