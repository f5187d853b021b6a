import { randomUUID } from 'node:crypto';
import { setImmediate as otherWork } from 'node:timers/promises';
import { groupBy } from '../../text/order.ts';
import type { Queries, Transaction } from './database.ts';

/** Large content is kept in pieces of this size, so that no one query holds other requests up. */
export const pieceBytes = 512 * 1024;

/** Returns the blob's id. */
export async function writeBlob(tx: Transaction, bytes: Uint8Array): Promise<string> {
  const id = randomUUID();
  for (let position = 0; position * pieceBytes < bytes.length; position++) {
    if (position > 0) await otherWork();
    const piece = bytes.subarray(position * pieceBytes, (position + 1) * pieceBytes);
    await tx.insertInto('blobs').values({ id, position, bytes: piece }).execute();
  }
  return id;
}

export async function* streamBlob(db: Queries, id: string): AsyncGenerator<Uint8Array> {
  for (let position = 0; ; position++) {
    const piece = await db
      .selectFrom('blobs')
      .select('bytes')
      .where('id', '=', id)
      .where('position', '=', position)
      .executeTakeFirst();
    if (piece) yield piece.bytes;
    if (!piece || piece.bytes.length < pieceBytes) return;
    await otherWork();
  }
}

export async function readBlob(db: Queries, id: string): Promise<Buffer> {
  const pieces = [];
  for await (const piece of streamBlob(db, id)) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** Many small blobs in one query. */
export async function readBlobs(db: Queries, ids: string[]): Promise<Map<string, Buffer>> {
  if (ids.length === 1) return new Map([[ids[0]!, await readBlob(db, ids[0]!)]]);
  const pieces = await db.selectFrom('blobs').selectAll().where('id', 'in', ids).orderBy('position').execute();
  const groups = [...groupBy(pieces, ({ id }) => id)];
  return new Map(groups.map(([id, group]) => [id, Buffer.concat(group.map(({ bytes }) => bytes))]));
}
