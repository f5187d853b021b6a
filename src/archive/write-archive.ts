import { gzipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { byteOrder } from '../text/order.ts';

export interface ArchiveFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

/**
 * A tar.gz of plain files with no wrapper folder. The same files give the same bytes on every machine: there are no
 * times or owners in it, and it is not packed by Node's zlib, whose output depends on the version and the processor.
 *
 * @example const archive = await writeArchive(bundle.files);
 */
export async function writeArchive(files: readonly ArchiveFile[]): Promise<Uint8Array> {
  const entries = files
    .toSorted((a, b) => byteOrder(a.path, b.path))
    .map(({ path, bytes, executable }) => ({
      header: { name: path, size: bytes.length, mode: executable ? 0o755 : 0o644, mtime: new Date(0) },
      body: bytes,
    }));
  return gzipSync(await packTar(entries), { mtime: 0 });
}

/** Whether a path fits a plain tar header. A longer one needs an extension that the `skills` CLI does not read. */
export function fitsPlainHeader(path: string): boolean {
  const bytes = Buffer.from(path);
  const cut = bytes.indexOf('/', -101);
  return bytes.length <= 100 || (cut > 0 && cut <= 155);
}
