import { join } from 'node:path';
import { keyOf } from '../../../files/hash.ts';
import { readStateFile, stateText } from '../../../files/state-file.ts';
import { writeAtomically } from '../../../files/write-atomically.ts';
import type { Client } from '../../../protocol/client.ts';
import { mostHandedBack, type TeamRevocation } from '../../../protocol/directory.ts';
import type { Context } from '../../../settings/context.ts';

/**
 * Keeps the revocations that a server has signed, and hands back those that it no longer lists, as after a restore
 * from an older backup. They are kept by issuer, so that one team's never go to another's server.
 */
export async function exchangeReceipts(
  context: Context,
  api: Client,
  issuer: string,
  listed: readonly TeamRevocation[],
): Promise<void> {
  const path = join(context.folders.state, 'revocation-receipts', `${keyOf(issuer)}.json`);
  const kept = readStateFile<{ items: TeamRevocation[] }>(path)?.items ?? [];
  const news = missingFrom(kept, listed);
  if (news.length > 0) writeAtomically(path, stateText({ items: [...missingFrom(news, kept), ...news] }));
  const lost = missingFrom(listed, kept);
  while (lost.length > 0) await api.reinstateRevocations({ body: { items: lost.splice(0, mostHandedBack) } });
}

/** Those of `others` whose digest `known` lacks, or has without its purge. */
function missingFrom(known: readonly TeamRevocation[], others: readonly TeamRevocation[]): TeamRevocation[] {
  const isPurged = new Map(known.map(({ digest, purged }) => [digest, purged]));
  return others.filter(({ digest, purged }) => !isPurged.has(digest) || (purged && !isPurged.get(digest)));
}
