import { hasCode, SkillmoatError } from '../../error.ts';
import { git, tryGit } from '../../git/git.ts';
import { ObjectReader } from '../../git/object-reader.ts';
import { findSecrets } from '../../text/find-secrets.ts';
import type { OpenRun } from './open-run.ts';

/** GitHub refuses a larger file. */
const largestFile = 100 * 1024 ** 2;
const rawChange = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]*)\0/g;
const binaryPart = /^index (\w+)\.\.(\w+).*\nGIT binary patch\n(?:(?!diff --git ).*\n?)*/gm;
/** zip, gzip, bzip2, xz and zstd. */
const compressedStart = /^(504b0304|1f8b|425a68|fd377a58|28b52ffd)/;
const noFile = /^0+$/;

/** Takes out each binary part that holds a credential, before or after, or that is compressed and so may. */
export function withoutSecretBinaries(run: OpenRun, patch: string): Promise<string> {
  return withBlobs(run, async (read) => {
    const withheld = new Set<string>();
    for (const [part, ...ids] of patch.matchAll(binaryPart)) {
      for (const id of ids.filter((each) => !noFile.test(each))) {
        const bytes = await read(id);
        if (!bytes || compressedStart.test(bytes.toString('hex', 0, 4)) || secretsIn(run, bytes).length > 0)
          withheld.add(part);
      }
    }
    return patch.replace(binaryPart, (part) =>
      withheld.has(part) ? `${part.slice(0, part.indexOf('\n'))}\nBinary files differ\n` : part,
    );
  });
}

/** The changed files that hold a credential which is nowhere in the base. */
export function filesWithNewSecrets(run: OpenRun, tree: string): Promise<string[]> {
  const { baseCommit, repository } = run.record;
  const checkout = { cwd: repository, env: run.context.env };
  const isInBase = async (secret: string) =>
    (await tryGit(['grep', '--quiet', '--fixed-strings', '-f', '-', baseCommit], { ...checkout, input: secret }))
      .code === 0;
  return withBlobs(run, async (read) => {
    const paths: string[] = [];
    const listing = await git(['diff-tree', '-r', '--raw', '-z', baseCommit, tree], checkout);
    for (const [, mode, id = '', path = ''] of listing.matchAll(rawChange)) {
      const bytes = noFile.test(id) || mode === '160000' ? undefined : await read(id);
      for (const secret of bytes ? secretsIn(run, bytes) : []) {
        if (await isInBase(secret)) continue;
        paths.push(path);
        break;
      }
    }
    return paths;
  });
}

function secretsIn({ secretValues }: OpenRun, bytes: Buffer): string[] {
  // Without its zero bytes, UTF-16 text reads as it should.
  const texts = [bytes.toString(), ...(bytes.includes(0) ? [bytes.toString('latin1').replaceAll('\0', '')] : [])];
  const found = texts.flatMap((text) => [
    ...secretValues.filter((value) => text.includes(value)),
    ...findSecrets(text).map(({ start, end }) => middleLine(text.slice(start, end))),
  ]);
  return [...new Set(found)];
}

/** `read` gives nothing for a blob that is too large. */
async function withBlobs<T>(
  { record, context }: OpenRun,
  use: (read: (id: string) => Promise<Buffer | undefined>) => Promise<T>,
): Promise<T> {
  let reader: ObjectReader | undefined;
  const admit = (_: number, size: number) => {
    if (size > largestFile) throw new SkillmoatError('too_large', 'the file is too large to look through');
  };
  const read = (id: string) =>
    (reader ??= new ObjectReader({ cwd: record.repository, env: context.env })).read([id], admit).then(
      ([blob]) => blob?.bytes,
      (error: unknown) => (hasCode(error, 'too_large') ? undefined : Promise.reject(error)),
    );
  return use(read).finally(() => reader?.close());
}

/** Git searches a line at a time, and private keys of one kind all begin alike. */
function middleLine(secret: string): string {
  const lines = secret.trim().split(/\s*\n\s*/);
  return lines[Math.floor((lines.length - 1) / 2)]!;
}
