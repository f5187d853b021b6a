import { lineCutter } from '../../files/lines.ts';
import { readFrom } from '../../files/read.ts';
import { mappingOf, parseJson } from '../../text/record.ts';
import type { Fields } from './event-fields.ts';

const chunkBytes = 64 * 1024;

/** Follows files of JSON lines as they grow. Each call gives the `wanted` lines that a file has gained since the last. */
export function lineFollower(wanted: RegExp): (path: string) => Iterable<Fields> {
  const files = new Map<string, { offset: number; cut: ReturnType<typeof lineCutter> }>();
  return function* (path) {
    const file = files.get(path) ?? files.set(path, { offset: 0, cut: lineCutter() }).get(path)!;
    for (let chunk; (chunk = readFrom(path, file.offset, chunkBytes)).length > 0;) {
      file.offset += chunk.length;
      for (const line of file.cut(chunk)) if (wanted.test(line)) yield mappingOf(parseJson(line));
    }
  };
}
