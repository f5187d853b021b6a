import { pipeline, Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { createGunzip } from 'node:zlib';
import { damagedArchive } from '../../archive/entry.ts';
import { archiveFormat } from '../../archive/format.ts';
import { ApiError } from '../../protocol/errors.ts';
import { limitMeter, type Limits } from '../../skill/limits.ts';
import { oneLine } from '../../text/printable.ts';
import { formatBytes } from '../../text/wording.ts';
import { archiveLimits } from './archive-limits.ts';

/**
 * Collects an upload, and stops reading as soon as it is past a limit. A tar's entries are measured as their headers
 * arrive. A zip lists its entries at its end, so until then only its own size counts.
 * `hold` is told of each piece that is kept, and may throw.
 */
export async function receive(
  body: AsyncIterable<Uint8Array>,
  limits: Limits,
  hold: (bytes: number) => Promise<void>,
): Promise<Buffer> {
  const source = capped(body, limits);
  const kept: Uint8Array[] = [];
  let size = 0;
  let ended = false;
  const pull = async () => {
    const next = await source.next();
    if (next.done || ended) return false;
    await hold(next.value.length);
    kept.push(next.value);
    size += next.value.length;
    return true;
  };
  /** The upload from its start, read no sooner than it is wanted. */
  async function* replay() {
    for (let at = 0; at < kept.length || (await pull()); at++) yield kept[at]!;
  }

  while (size < 512 && (await pull()));
  const format = archiveFormat(Buffer.concat(kept));
  try {
    if (format === 'gzip')
      await measureTar(
        capped(
          pipeline(Readable.from(replay()), createGunzip(), () => {}),
          limits,
        ),
        limits,
      );
    if (format === 'tar') await measureTar(replay(), limits);
    while (await pull()) if (!format) limitMeter(limits)('SKILL.md', size);
    return Buffer.concat(kept);
  } finally {
    // The streams read ahead, and must keep nothing more once this has answered.
    ended = true;
    void source.return();
  }
}

async function* capped(chunks: AsyncIterable<Uint8Array>, limits: Limits): AsyncGenerator<Uint8Array, void> {
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > archiveLimits(limits).totalBytes)
      throw new ApiError(413, 'too_large', `the skill is over the limit of ${formatBytes(limits.totalBytes)} in all`);
    yield chunk;
  }
}

async function measureTar(chunks: AsyncIterable<Uint8Array>, limits: Limits): Promise<void> {
  const { unpackTar } = await import('modern-tar');
  const meter = limitMeter(limits);
  try {
    await unpackTar(ReadableStream.from(chunks), {
      filter({ type, name, size }) {
        // What macOS adds to an archive is dropped later, and does not count.
        if (type !== 'directory' && !/(^|\/)\.(_[^/]*|DS_Store)$/.test(name)) meter(oneLine(name, 200), size);
        return false;
      },
    });
  } catch (error) {
    throw damagedArchive(error);
  }
}
