import { createHmac, timingSafeEqual } from 'node:crypto';
import { revokedKeys, type TeamRevocation } from '../../protocol/directory.ts';
import type { UpstreamClaim } from '../../protocol/provenance.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import type { Queries } from '../database/database.ts';
import { readSetting, writeSetting } from '../settings/settings.ts';
import type { Store } from '../store.ts';
import { closeDigest } from './change.ts';
import { upstreamOf } from './provenance.ts';
import { eraseFiles, erasing } from './purge.ts';
import { noBlob } from './versions.ts';

/** Every revocation, each with a receipt. Clients keep these, and hand back any that a restore has undone. */
export async function listRevocations(store: Store): Promise<{ issuer: string; items: TeamRevocation[] }> {
  const sign = await signerOf(store);
  const items = (await revocationsIn(store.db)).map((item) => ({ ...item, receipt: sign(...signedPartsOf(item)) }));
  return { issuer: sign('issuer'), items };
}

/** A receipt proves that an admin once made the revocation, so any member may bring it. */
export async function reinstateRevocations(store: Store, actor: Actor, items: TeamRevocation[]): Promise<number> {
  const sign = await signerOf(store);
  const genuine = items.filter((item) => {
    const [given, expected] = [Buffer.from(item.receipt ?? ''), Buffer.from(sign(...signedPartsOf(item)))];
    return given.length === expected.length && timingSafeEqual(given, expected);
  });
  if (genuine.length === 0) return 0;
  return erasing(store, async (tx) => {
    const known = new Map((await revocationsIn(tx)).map((item) => [item.digest, item]));
    let reinstated = 0;
    for (const { receipt: _, ...item } of genuine) {
      const { name, version, digest, reason, revokedAt, purged } = item;
      if (known.has(digest) && (!purged || known.get(digest)!.purged)) continue;
      await closeDigest(tx, { name, digest, reason, decidedBy: null, decidedAt: revokedAt });
      if (purged) await eraseFiles(tx, { name, digest });
      const others = ((await readSetting(tx, 'reinstatedRevocations')) ?? []).filter((old) => old.digest !== digest);
      await writeSetting(tx, 'reinstatedRevocations', [...others, item]);
      await recordAudit(tx, actor, {
        action: 'directory.reinstate',
        target: `${name}@${version}`,
        details: { digest, reason, purged },
      });
      known.set(digest, item);
      reinstated++;
    }
    return reinstated;
  });
}

/** A reinstated one may be of a version that was submitted after the backup, and so has no row. */
export async function revocationsIn(db: Queries, only?: { name: string; digest: string }): Promise<TeamRevocation[]> {
  const rows = await db
    .selectFrom('skillVersions')
    .select(['name', 'version', 'digest', 'reason', 'decidedAt', 'blobId', 'upstream'])
    .where((is) => is.and({ ...only, status: 'revoked' }))
    .orderBy('id')
    .execute();
  const digests = new Set(rows.map(({ digest }) => digest));
  const reinstated = (await readSetting(db, 'reinstatedRevocations')) ?? [];
  return [
    ...rows.map(({ reason, decidedAt, blobId, upstream, ...row }) => ({
      ...row,
      ...originalOf(upstreamOf({ upstream })),
      reason: reason!,
      revokedAt: decidedAt!,
      purged: blobId === noBlob,
    })),
    ...reinstated.filter(({ digest }) => !digests.has(digest) && (!only || digest === only.digest)),
  ];
}

function originalOf(claim: UpstreamClaim | null): Pick<TeamRevocation, 'original'> {
  return claim?.digest && claim.brought ? { original: { digest: claim.digest, brought: claim.brought } } : {};
}

function signedPartsOf(item: TeamRevocation) {
  const { name, version, reason, revokedAt, purged = false } = item;
  return ['revocation', name, version, ...revokedKeys(item), reason, revokedAt, purged];
}

/** The key of sessions is made at the first start, so every backup has it. */
async function signerOf({ vault }: Store) {
  const key = createHmac('sha256', await vault.keyOf('sessions'))
    .update('receipts')
    .digest();
  return (...parts: unknown[]) => createHmac('sha256', key).update(JSON.stringify(parts)).digest('base64url');
}
