import { unpackTar as readTar, type TarHeader } from 'modern-tar';
import { damagedArchive, type ArchiveEntry, type UnpackBudget, type Unpacked } from './entry.ts';

/** The strict reading refuses a damaged header and data after the end, so a tar file has no strays. */
export async function unpackTar(bytes: Uint8Array, budget: UnpackBudget): Promise<Unpacked> {
  const admit = (header: TarHeader) => {
    if (header.type === 'directory') return false;
    budget.admit(header.name, header.size);
    return true;
  };
  const members = await readTar(bytes, { strict: true, filter: admit }).catch((error: unknown) => {
    throw damagedArchive(error);
  });

  const earlier = new Map<string, Uint8Array>();
  const entries = members.map(({ header, data }): ArchiveEntry => {
    const { name: path, type = 'file', linkname = '', mode = 0 } = header;
    if (type === 'symlink') return { path, bytes: Buffer.from(linkname), executable: false, link: true };
    const content = type === 'link' ? earlier.get(linkname) : type === 'file' ? (data ?? new Uint8Array()) : undefined;
    if (!content) {
      const unreadable = type === 'link' ? 'is a hard link to no file of the archive' : 'is not a plain file';
      return { path, bytes: new Uint8Array(), executable: false, unreadable };
    }
    if (type === 'link') budget.spend(content.length);
    earlier.set(path, content);
    return { path, bytes: content, executable: (mode & 0o100) !== 0 };
  });
  return { entries, strays: [] };
}
