import { join } from 'node:path';
import { hasCode, SkillmoatError } from '../../../error.ts';
import { keyOf } from '../../../files/hash.ts';
import { readStateFile, stateText } from '../../../files/state-file.ts';
import { writeAtomically } from '../../../files/write-atomically.ts';
import { parseTeamPolicy } from '../../../policy/parse-policy.ts';
import type { Client } from '../../../protocol/client.ts';
import { connect, inPassing } from '../../../protocol/connect.ts';
import { directoryRoutes, mostHandedBack, revokedKeys, type TeamRevocation } from '../../../protocol/directory.ts';
import type { Context } from '../../../settings/context.ts';
import { checkShape } from '../../../settings/settings-file.ts';
import { currentServer, readCredentials, type Server } from '../../../settings/team-credentials.ts';
import { oneLine } from '../../../text/printable.ts';

/** What the team's server says about skills from any source. */
export interface News {
  /** The text of the team's policy; empty if it has none, and absent if that is not known. */
  policy?: string;
  /** Whether machines are to report their skills; absent if that is not known. */
  inventory?: boolean;
  /** The reason for each revoked digest. */
  revoked: [digest: string, reason: string][];
  /** Why some of it could not be had. */
  problem?: string;
}

/**
 * Asks for policy and revocations, and gives up soon. Policy comes from the server signed in to, if there is one, so
 * that aiming `SKILLMOAT_URL` at another does not lift it.
 */
export async function fetchNews(context: Context): Promise<News> {
  const news: News = { revoked: [] };
  const note = (error: unknown) => {
    if (!(error instanceof SkillmoatError)) throw error;
    news.problem ??= oneLine(error.message) + (hasCode(error, 'unauthenticated') ? '; run `skillmoat login`' : '');
  };
  const askAll = async () => {
    const [current, stored] = [currentServer(context), readCredentials(context)];
    const own = stored && stored.url !== current.url ? stored : current;
    await Promise.all([
      own.token && policyOf(context, own).then((heard) => Object.assign(news, heard), note),
      ...[...new Set([own, current])].map((server) =>
        revocationsOf(context, server, note).then((revoked) => (news.revoked = news.revoked.concat(revoked)), note),
      ),
    ]);
  };
  await askAll().catch(note);
  return news;
}

async function policyOf(context: Context, server: Server): Promise<Pick<News, 'policy' | 'inventory'>> {
  const answer = await connect(context, inPassing, server).getPolicy();
  const text = JSON.stringify(answer?.policy ?? [], null, 2);
  const inventory = answer?.inventory === true;
  if (text === '{}') return { policy: '', inventory };
  parseTeamPolicy(`the policy of ${server.url}`, text);
  return { policy: `${text}\n`, inventory };
}

async function revocationsOf(
  context: Context,
  server: Server,
  note: (error: unknown) => void,
): Promise<News['revoked']> {
  const api = connect(context, inPassing, server);
  const answer = await api.listRevocations();
  const { issuer, items } = checkShape(
    `the revocations of ${server.url}`,
    answer,
    directoryRoutes.listRevocations.response,
  );
  if (issuer && server.token) await exchangeReceipts(context, api, issuer, items).catch(note);
  return items.flatMap((item) => revokedKeys(item).map((key): [string, string] => [key, oneLine(item.reason, 1000)]));
}

/**
 * Keeps the revocations that a server has signed, and hands back those that it no longer lists, as after a restore
 * from an older backup. They are kept by issuer, so that one team's never go to another's server.
 */
async function exchangeReceipts(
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
