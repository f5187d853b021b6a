import { unpackTar } from 'modern-tar';
import { unzipRaw } from 'unzipit';
import { UnpackBudget, damagedArchive, invalidArchive } from '../../../src/archive/entry.ts';
import { defaultLimits, limitMeter } from '../../../src/skill/limits.ts';
import { withoutWrapper } from '../../../src/skill/uploaded-files.ts';
import { oneLine } from '../../../src/text/printable.ts';
import type { PickedFile } from './picked-files.ts';

export const archiveEnding = /\.(zip|skill|gz|tgz|tar)$/i;

/** More than a skill may have, since much of an archive may be left out. */
const limits = { ...defaultLimits, files: 100_000, fileBytes: defaultLimits.totalBytes };

const macAttributes = /^__MACOSX\/|(^|\/)\._[^/]*$/;
const [typeBits, linkType] = [0o170000, 0o120000];

/** The files of a zip, tar or tar.gz, so that what is private in it never leaves the browser. */
export async function openArchive(archive: PickedFile): Promise<PickedFile[]> {
  limitMeter(limits, 'the archive')(oneLine(archive.path, 200), archive.size);
  const bytes = await archive.read();
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  const files = await (isZip ? zipFiles : tarFiles)(bytes, new UnpackBudget(limits)).catch(failAsDamaged);
  const plain = files.map((file) => ({ ...file, path: plainPath(file.path) }));
  return withoutWrapper(plain.filter(({ path }) => !macAttributes.test(path) && !path.endsWith('/')));
}

async function zipFiles(bytes: Uint8Array<ArrayBuffer>, budget: UnpackBudget): Promise<PickedFile[]> {
  return (await unzipRaw(bytes)).entries.map((entry) => {
    const mode = entry.externalFileAttributes >>> 16;
    budget.admit(entry.name, entry.size);
    return {
      path: entry.name,
      size: entry.size,
      read: async () => new Uint8Array(await entry.arrayBuffer().catch(failAsDamaged)),
      executable: (mode & 0o100) !== 0,
      link: (mode & typeBits) === linkType,
    };
  });
}

async function tarFiles(bytes: Uint8Array<ArrayBuffer>, budget: UnpackBudget): Promise<PickedFile[]> {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const members = await unpackTar(
    isGzip ? new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')) : bytes,
    {
      strict: true,
      filter({ name, size, type }) {
        budget.admit(name, size);
        return type !== 'directory';
      },
    },
  );
  if (members.length === 0) throw invalidArchive('holds no file');
  return members.map(({ header: { name, size, mode = 0, type = 'file' }, data = new Uint8Array() }) => ({
    path: name,
    size,
    read: async () => new Uint8Array(data),
    executable: (mode & 0o100) !== 0,
    link: type !== 'file',
  }));
}

/** `tar -C DIR .` starts each path with `./`, and some Windows tools write backslashes. */
function plainPath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
}

function failAsDamaged(error: unknown): never {
  throw damagedArchive(error);
}
