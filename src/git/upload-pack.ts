import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SkillmoatError } from '../error.ts';
import { readText } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { GitConnection } from './connection.ts';
import { startGit, type GitOptions } from './git.ts';

/** The first byte of each packet of a pack says what it carries. */
const bands = { data: 1, error: 3 };

/** Whether the requests below can be made of this server. */
export function servesShallowPacks({ capabilities }: GitConnection): boolean {
  return fetchFeatures(capabilities).includes('shallow') && !capabilities.includes('object-format=sha256');
}

/** Refs as `git ls-remote` prints them. Unlike that, it has the server leave out all others, such as pull requests'. */
export async function listRemoteRefs(connection: GitConnection, prefixes: readonly string[]): Promise<string> {
  let listing = '';
  await connection.request('ls-refs', ['peel', ...prefixes.map((prefix) => `ref-prefix ${prefix}`)], (line) => {
    const [id, name, ...attributes] = line.toString().trimEnd().split(' ');
    const peeled = attributes.find((attribute) => attribute.startsWith('peeled:'))?.slice('peeled:'.length);
    listing += `${id}\t${name}\n${peeled ? `${peeled}\t${name}^{}\n` : ''}`;
  });
  return listing;
}

/**
 * Fetches objects by id into a bare repository, which the caller must hold. A commit comes with its trees and no
 * parents and, where the server can leave them out, no blobs.
 */
export async function fetchObjects(
  connection: GitConnection,
  ids: readonly string[],
  { folder, env, areCommits }: Pick<GitOptions, 'env'> & { folder: string; areCommits: boolean },
): Promise<void> {
  const lines = [
    'ofs-delta',
    'no-progress',
    ...(areCommits ? ['deepen 1'] : []),
    ...(fetchFeatures(connection.capabilities).includes('filter') ? ['filter blob:none'] : []),
    ...ids.map((id) => `want ${id}`),
    'done',
  ];
  // Started before the request, so that it is ready when the pack comes.
  const indexer = startGit(['index-pack', '--stdin', '--promisor'], {
    env,
    set: { GIT_DIR: folder },
    config: ['core.fsync=none'],
  });
  const indexed = Promise.all([text(indexer.stderr), once(indexer, 'close'), text(indexer.stdout)]);
  const shallow: string[] = [];
  let isInPack = false;
  try {
    await connection.request('fetch', lines, async (packet) => {
      if (!isInPack) {
        const [word, id] = packet.toString().trimEnd().split(' ');
        if (word === 'shallow' && ids.includes(id!)) shallow.push(`${id}\n`);
        if ((isInPack = word === 'packfile') && shallow.length > 0) markShallow(folder, shallow);
      } else if (packet[0] === bands.error) throw new SkillmoatError('git_failed', packet.toString('utf8', 1));
      else if (packet[0] === bands.data && !indexer.stdin.write(packet.subarray(1)))
        await Promise.race([Promise.allSettled([once(indexer.stdin, 'drain')]), indexed]);
    });
  } finally {
    indexer.stdin.end();
    await indexed;
  }
  const [stderr] = await indexed;
  if (indexer.exitCode !== 0) throw new SkillmoatError('git_failed', stderr);
}

function markShallow(folder: string, lines: readonly string[]): void {
  const path = join(folder, 'shallow');
  writeAtomically(path, (readText(path) ?? '') + lines.join(''), { durable: false });
}

function fetchFeatures(capabilities: readonly string[]): string[] {
  return capabilities.find((line) => line.startsWith('fetch='))?.split(/[= ]/) ?? [];
}
