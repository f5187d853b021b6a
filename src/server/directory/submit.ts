import { isDeepStrictEqual } from 'node:util';
import type { directoryRoutes, VersionStatus } from '../../protocol/directory.ts';
import { ApiError } from '../../protocol/errors.ts';
import { pages } from '../../protocol/pages.ts';
import { upstreamLabel } from '../../protocol/provenance.ts';
import { count, formatBytes } from '../../text/wording.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import { writeBlob } from '../database/blobs.ts';
import type { Queries } from '../database/database.ts';
import type { Answer, RouteCall, Caller, Services } from '../feature.ts';
import { teamPolicy } from '../settings/settings.ts';
import { readNeeds, readUpstream } from '../uploads/read-provenance.ts';
import { refuseCancelled, takeUpload } from '../uploads/take-upload.ts';
import { changeDirectory, nextRevision } from './change.ts';
import {
  changesProvenance,
  provenanceColumns,
  refuseForbiddenUpstream,
  refuseOtherSource,
  upstreamOf,
} from './provenance.ts';
import { revocationsIn } from './revocations.ts';
import { refuseSecrets } from './secrets.ts';
import { requireVersion, scanColumns, scanOf, toVersion, visibleVersions } from './versions.ts';

type Submit = typeof directoryRoutes.submitSkill;

/** Such a version holds no name, and its files may be submitted again. */
const turnedDown: VersionStatus[] = ['rejected', 'withdrawn'];

const mostPending = { versions: 1000, bytes: 1000 * 1024 ** 2 };

export async function submitSkill(services: Services, call: RouteCall<Submit>): Promise<Answer<Submit>> {
  const {
    caller,
    actor,
    params: { name },
  } = call;
  const [upstream, needs] = [readUpstream(call.query.upstream), readNeeds(call.query.needs, name)];
  await checkName(services.db, caller, name);
  const policy = await teamPolicy(services.db);
  refuseForbiddenUpstream(policy, upstream);
  const { report, manifest, archive, licenceFiles, ...packed } = await takeUpload(services, 'scan', name, call);
  refuseSecrets(report, policy);
  const { description, digest, archiveDigest, fileCount, size, leftOut } = packed;
  const url = services.url + pages.skill(name);

  return changeDirectory(services, async (tx) => {
    const isFree = await checkName(tx, caller, name);
    const versions = visibleVersions(tx, caller).where('v.name', '=', name).orderBy('v.version', 'desc').limit(1);
    const revoked = (await revocationsIn(tx, { name, digest })).at(-1);
    if (revoked)
      throw new ApiError(409, 'revoked', `these files were revoked as ${name}@${revoked.version}: ${revoked.reason}`);
    const newest = await versions.executeTakeFirst();
    const current = await versions.where('v.status', 'not in', turnedDown).executeTakeFirst();
    refuseOtherSource(name, current, upstream);
    if (
      current &&
      current.id === newest?.id &&
      current.archiveDigest === archiveDigest &&
      !changesProvenance(current, upstream, needs) &&
      (licenceFiles.length === 0 || isDeepStrictEqual(licenceFiles, (await scanOf(tx, current)).licenceFiles))
    ) {
      const known = {
        ...toVersion(current),
        upstream: upstreamOf(current),
        report: (await scanOf(tx, current)).report,
      };
      return { ...known, changed: false, leftOut, url };
    }

    await requireQueueRoom(tx, caller, size);
    if (isFree) {
      const skill = {
        name,
        ownerId: caller.id,
        listed: 0,
        installs: 0,
        revision: nextRevision,
        updatedAt: now(),
      } as const;
      await tx
        .insertInto('skills')
        .values(skill)
        .onConflict((conflict) => conflict.column('name').doUpdateSet({ ownerId: caller.id, claimedAt: now() }))
        .execute();
    }
    const version = (newest?.version ?? 0) + 1;
    const { id } = await tx
      .insertInto('skillVersions')
      .values({
        name,
        version,
        description,
        digest,
        archiveDigest,
        fileCount,
        size,
        blobId: await writeBlob(tx, archive),
        status: 'pending',
        ...scanColumns(report),
        ...provenanceColumns(upstream, needs),
        submittedBy: caller.id,
        submittedAt: now(),
      })
      .returning('id')
      .executeTakeFirstOrThrow();
    await tx
      .insertInto('skillScans')
      .values({ versionId: id, manifest, report: JSON.stringify(report), licenceFiles: JSON.stringify(licenceFiles) })
      .execute();
    await recordAudit(tx, actor, {
      action: 'directory.submit',
      target: `${name}@${version}`,
      details: { digest, verdict: report.verdict, upstream: upstream && upstreamLabel(upstream) },
    });
    const submitted = toVersion(await requireVersion(tx, caller, { name, version }));
    refuseCancelled(call);
    return { ...submitted, upstream: upstream ?? null, changed: true, leftOut, report, url };
  });
}

/** Bounds what one member can have stored that no admin has looked at. */
async function requireQueueRoom(db: Queries, caller: Caller, size: number): Promise<void> {
  if (caller.role === 'admin') return;
  const { versions, bytes } = await db
    .selectFrom('skillVersions')
    .select(({ fn }) => [fn.countAll<number>().as('versions'), fn.sum<number | null>('size').as('bytes')])
    .where('status', '=', 'pending')
    .where('submittedBy', '=', caller.id)
    .executeTakeFirstOrThrow();
  if (versions < mostPending.versions && (bytes ?? 0) + size <= mostPending.bytes) return;
  const limit = `${count(mostPending.versions, 'version')} or ${formatBytes(mostPending.bytes)}`;
  throw new ApiError(409, 'too_many', `a member may have at most ${limit} waiting for review`, {
    hint: 'withdraw some of yours, or ask an admin to approve or reject them',
  });
}

/** Whether the name is nobody's; throws if it is another's. */
async function checkName(db: Queries, caller: Caller, name: string): Promise<boolean> {
  const owner = await db
    .selectFrom('skills')
    .innerJoin('users', 'users.id', 'skills.ownerId')
    .innerJoin('skillVersions as v', 'v.name', 'skills.name')
    .select(['users.id', 'users.name'])
    .where('skills.name', '=', name)
    .where('v.status', 'not in', turnedDown)
    .limit(1)
    .executeTakeFirst();
  if (!owner || owner.id === caller.id || caller.role === 'admin') return !owner;
  throw new ApiError(403, 'name_taken', `${name} belongs to ${owner.name}`, {
    hint: 'choose another name, or ask them or an admin to submit the change',
  });
}
