import { readFile, writeFile } from 'node:fs/promises';
import { Deserializer, Serializer } from 'node:v8';
import { crc32 } from 'node:zlib';
import { hasCode } from '../../../error.ts';
import type { Queries } from '../../database/database.ts';

/** Raise the number when words are read or held in another way. */
const format = `1 ${process.versions.v8} ${process.versions.unicode}`;

/** Each change of the directory is in the audit log, so the newest entry names the history that an index has read. */
function changes(db: Queries) {
  return db.selectFrom('audit').select(['id', 'at']).where('subject', '=', 'directory');
}

/** The file is a cache. Its checksum starts from its format, so one that is torn or of another format is not read. */
export async function saveIndex(db: Queries, path: string, index: object): Promise<void> {
  const newest = await changes(db).orderBy('id', 'desc').limit(1).executeTakeFirst();
  if (!newest) return;
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue({ newest, index });
  const bytes = serializer.releaseBuffer();
  await writeFile(path, [checksumOf(bytes), bytes], { mode: 0o600 });
}

/** `undefined` unless it was saved from this database, and no restore has since undone a change that it holds. */
export async function loadIndex<Index>(db: Queries, path: string): Promise<Index | undefined> {
  const file = await readFile(path).catch((error: unknown) =>
    hasCode(error, 'ENOENT') ? undefined : Promise.reject(error),
  );
  if (!file?.subarray(0, 4).equals(checksumOf(file.subarray(4)))) return undefined;
  const deserializer = new Deserializer(file.subarray(4));
  deserializer.readHeader();
  const { newest, index } = deserializer.readValue() as { newest: { id: number; at: string }; index: Index };
  return (await changes(db).where('id', '=', newest.id).executeTakeFirst())?.at === newest.at ? index : undefined;
}

function checksumOf(bytes: Buffer): Buffer {
  return Buffer.from(Uint32Array.of(crc32(bytes, crc32(format))).buffer);
}
