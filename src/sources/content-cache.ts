import { readCached, writeCached } from '../cache/cache-file.ts';
import type { Context } from '../settings/context.ts';
import { createBundle, type Bundle, type Oddity } from '../skill/bundle.ts';

interface Index {
  files: { path: string; size: number; executable: boolean }[];
  oddities: Oddity[];
}

/** Keeps a version that its source may not offer again. Git sources need none of this: their mirror has every pinned commit. */
export function keepContent(context: Context, { files, oddities, digest }: Bundle): void {
  const index = {
    files: files.map(({ path, bytes, executable }) => ({ path, size: bytes.length, executable })),
    oddities,
  };
  writeCached(
    context,
    nameOf(digest),
    Buffer.concat([Buffer.from(`${JSON.stringify(index)}\n`), ...files.map(({ bytes }) => bytes)]),
  );
}

export function cachedContent(context: Context, digest: string): Bundle | undefined {
  const content = readCached(context, nameOf(digest));
  if (!content) return undefined;
  let at = content.indexOf(10) + 1;
  const { files, oddities } = JSON.parse(content.toString('utf8', 0, at)) as Index;
  const bundle = createBundle(
    files.map(({ size, ...file }) => ({ ...file, bytes: content.subarray(at, (at += size)) })),
    oddities,
  );
  return bundle.digest === digest ? bundle : undefined;
}

function nameOf(digest: string): string {
  return `content/${digest.slice('sha256:'.length)}`;
}
