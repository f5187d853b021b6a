import { isDeepStrictEqual } from 'node:util';
import { needsForce } from '../../grant/level.ts';
import type { SkillVersion } from '../../protocol/directory.ts';
import { ApiError, staleChange } from '../../protocol/errors.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Caller, Services } from '../feature.ts';
import { teamPolicy } from '../settings/settings.ts';
import { changeDirectory, chooseCurrentVersion, closeDigest } from './change.ts';
import { refuseForbiddenUpstream, upstreamOf } from './provenance.ts';
import { rescan } from './rescan.ts';
import { refuseSecrets } from './secrets.ts';
import { requireVersion, scanOf, toVersion } from './versions.ts';

const decisions = {
  approve: { from: 'pending', to: 'approved' },
  reject: { from: 'pending', to: 'rejected' },
  revoke: { from: 'approved', to: 'revoked' },
} as const;

interface Decision {
  caller: Caller;
  actor: Actor;
  params: { name: string; version: number };
  body: { reason?: string; force?: boolean; alsoClosed?: number[] };
}

export async function decideOnVersion(
  services: Services,
  verb: keyof typeof decisions,
  { caller, actor, params, body }: Decision,
): Promise<SkillVersion & { alsoClosed?: number[] }> {
  const { from, to } = decisions[verb];
  if (verb === 'approve') await rescan(services, await requireVersion(services.db, caller, params));
  return changeDirectory(services, async (tx) => {
    const row = await requireVersion(tx, caller, params);
    const { id, name, version, digest, status, verdict } = row;
    const target = `${name}@${version}`;
    if (status !== from) throw new ApiError(409, 'wrong_status', `${target} is ${status}, not ${from}`);
    if (verb === 'approve') {
      const policy = await teamPolicy(tx);
      refuseSecrets((await scanOf(tx, row)).report, policy);
      refuseForbiddenUpstream(policy, upstreamOf(row));
    }
    if (verb === 'approve' && needsForce(verdict) && !body.force) {
      throw new ApiError(409, 'needs_force', `the verdict on ${target} is ${verdict}`, {
        hint: 'read its findings; approving it all the same takes `force`',
      });
    }

    const decided = { decidedBy: caller.id, decidedAt: now(), reason: body.reason ?? null };
    await tx
      .updateTable('skillVersions')
      .set({ ...decided, status: to })
      .where('id', '=', id)
      .execute();
    const alsoClosed = verb === 'revoke' ? await closeDigest(tx, { name, digest, ...decided }) : undefined;
    if (body.alsoClosed && !isDeepStrictEqual(new Set(body.alsoClosed), new Set(alsoClosed)))
      throw staleChange(`the list of versions with the files of ${target}`);
    if (verb === 'approve') await chooseCurrentVersion(tx, name);
    await recordAudit(tx, actor, {
      action: `directory.${verb}`,
      target,
      details: { digest, verdict, ...body, alsoClosed: alsoClosed?.length ? alsoClosed : undefined },
    });
    return { ...toVersion(await requireVersion(tx, caller, params)), alsoClosed };
  });
}
