import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCached, writeCached } from '../../../cache/cache-file.ts';
import { SkillmoatError } from '../../../error.ts';
import { keyOf, sha256 } from '../../../files/hash.ts';
import { statOf } from '../../../files/read.ts';
import { localTimeoutMs, tryGit } from '../../../git/git.ts';
import { get, request } from '../../../net/http.ts';
import type { Context } from '../../../settings/context.ts';
import type { Tree } from '../../../skill/tree/tree.ts';
import { asList, asText, mappingOf } from '../../../text/record.ts';
import { inParallel } from '../../in-batches.ts';
import { assertHostApproved } from '../../other-hosts.ts';
import type { Pointer } from './pointer.ts';
import { gitSettingsIn, isSecure } from './submodules.ts';

const mediaType = 'application/vnd.git-lfs+json';
const mostInBatch = 100;
const downloadTimeoutMs = 300_000;

/** The content behind each pointer, by its id, through the batch API. No `git-lfs` or filter runs. What the host lacks is absent. */
export async function fetchLargeFiles(
  context: Context,
  tree: Tree,
  repository: string,
  pointers: readonly Pointer[],
): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  const nameOf = (oid: string) => `downloads/${keyOf(`sha256:${oid}`)}`;
  const keep = ({ oid, size }: Pointer, bytes: Buffer) => {
    if (bytes.length !== size || sha256(bytes) !== oid)
      throw new SkillmoatError(
        'digest_mismatch',
        `the Git LFS content ${oid.slice(0, 12)} does not match its pointer`,
        { kind: 'refused' },
      );
    writeCached(context, nameOf(oid), bytes);
    contents.set(oid, bytes);
  };
  for (const { oid } of pointers) {
    const kept = readCached(context, nameOf(oid));
    if (kept) contents.set(oid, kept);
  }
  const wanted = pointers.filter(({ oid }) => !contents.has(oid));
  if (wanted.length === 0) return contents;

  const named = (await gitSettingsIn(context, tree, '.lfsconfig')).get('lfs.url');
  const address = await rewrittenAddress(context, repository);
  if (!named && address.startsWith('file://')) {
    for (const pointer of wanted) for (const bytes of storedIn(fileURLToPath(address), pointer)) keep(pointer, bytes);
    return contents;
  }
  const contact = async (url: string) => {
    if (!url.startsWith('http') || !isSecure(url, address))
      throw new SkillmoatError('unsupported_source', 'its address is not HTTPS');
    if (URL.parse(url)?.origin !== URL.parse(address)?.origin)
      await assertHostApproved(context, repository, url, 'its Git LFS content');
  };
  const endpoint = named?.replace(/\/$/, '') ?? defaultEndpoint(address);
  await contact(endpoint);
  for (let start = 0; start < wanted.length; start += mostInBatch) {
    const batch = wanted.slice(start, start + mostInBatch);
    const answers = await askForAddresses(context, `${endpoint}/objects/batch`, batch);
    const downloads = batch.flatMap((pointer) => {
      const { href, header } = mappingOf(mappingOf(answers.find(({ oid }) => oid === pointer.oid)?.actions).download);
      const headers = Object.fromEntries(
        Object.entries(mappingOf(header)).map(([name, value]) => [name, asText(value)]),
      );
      return typeof href === 'string' ? { pointer, href, headers } : [];
    });
    for (const { href } of downloads) await contact(href);
    const download = async ({ pointer, href, headers }: (typeof downloads)[number]) =>
      keep(
        pointer,
        await (
          await get(context, href, { headers, maxBytes: pointer.size + 1024, timeoutMs: downloadTimeoutMs })
        ).bytes(),
      );
    await inParallel(downloads, download, 8);
  }
  return contents;
}

/** The address after the user's `insteadOf` settings. */
async function rewrittenAddress({ env }: Context, url: string): Promise<string> {
  const { stdout } = await tryGit(['ls-remote', '--get-url', '--', url], { env, timeoutMs: localTimeoutMs });
  return stdout.toString().trim() || url;
}

/** A repository that is reached by SSH serves its large files by HTTPS. */
function defaultEndpoint(url: string): string {
  const web = url.replace(/^ssh:\/\/(?:[^/@]*@)?([^/:]*)(?::\d+)?\/|^[^/@]*@([^/:]*):/, 'https://$1$2/');
  return `${web.replace(/(\.git)?\/*$/, '.git')}/info/lfs`;
}

function storedIn(repository: string, { oid, size }: Pointer): Buffer[] {
  const places = ['.git', ''].map((folder) =>
    join(repository, folder, 'lfs', 'objects', oid.slice(0, 2), oid.slice(2, 4), oid),
  );
  return places
    .filter((path) => statOf(path)?.isFile() && statOf(path)!.size === size)
    .map((path) => readFileSync(path));
}

/** A private repository is asked again, with the credentials that git has for it. */
async function askForAddresses(context: Context, url: string, objects: Pointer[]): Promise<Record<string, unknown>[]> {
  const body = JSON.stringify({ operation: 'download', transfers: ['basic'], objects });
  const options = { method: 'POST', body, headers: { accept: mediaType, 'content-type': mediaType } };
  let response = await request(context, url, options);
  if (!response.ok) {
    response.discard();
    const input = `url=${new URL(url).origin}\n\n`;
    const filled =
      response.status === 401
        ? await tryGit(['credential', 'fill'], { env: context.env, input, timeoutMs: localTimeoutMs })
        : undefined;
    const [, user, password] = /^username=(.*)\npassword=(.*)/m.exec(filled?.stdout.toString() ?? '') ?? [];
    if (!password) throw new SkillmoatError('denied', `its host answered with HTTP ${response.status}`);
    const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
    response = await get(context, url, { ...options, headers: { ...options.headers, authorization } });
  }
  return asList(mappingOf(await response.json()).objects).map(mappingOf);
}
