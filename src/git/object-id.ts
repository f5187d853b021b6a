import { createHash } from 'node:crypto';
import { byteOrder, groupBy } from '../text/order.ts';

export function objectId(type: string, bytes: Uint8Array, algorithm = 'sha1'): string {
  return createHash(algorithm).update(`${type} ${bytes.length}\0`).update(bytes).digest('hex');
}

/** The SHA-1 id that git gives a folder of these files. */
export function treeIdOf(files: readonly { path: string; bytes: Uint8Array; executable: boolean }[]): string {
  // A folder's key ends in a slash, which is how git sorts it.
  const children = [...groupBy(files, ({ path }) => /^[^/]*\/?/.exec(path)![0])].sort(([a], [b]) => byteOrder(a, b));
  const entries = children.flatMap(([key, below]) => {
    const [head, id] = key.endsWith('/')
      ? [`40000 ${key.slice(0, -1)}`, treeIdOf(below.map((file) => ({ ...file, path: file.path.slice(key.length) })))]
      : [`${below[0].executable ? 100755 : 100644} ${key}`, objectId('blob', below[0].bytes)];
    return [Buffer.from(`${head}\0`), Buffer.from(id, 'hex')];
  });
  return objectId('tree', Buffer.concat(entries));
}
