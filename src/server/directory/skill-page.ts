import type { Policy } from '../../policy/policy.ts';
import { forbiddenBy, limitRefusals, sourceRefusals } from '../../policy/refusals.ts';
import type { SkillPage } from '../../protocol/directory.ts';
import type { ScanReport } from '../../protocol/report.ts';
import type { Queries } from '../database/database.ts';
import type { Caller } from '../feature.ts';
import { teamPolicy } from '../settings/settings.ts';
import { historyOf } from './history.ts';
import { provenanceOf } from './provenance.ts';
import { reviewsOf } from './reviews.ts';
import { secretsIn } from './secrets.ts';
import { noBlob, scanOf, toVersion, type VersionRow } from './versions.ts';

export async function skillPageOf(db: Queries, caller: Caller | undefined, row: VersionRow): Promise<SkillPage> {
  const [{ manifest, report, licenceFiles }, { ownerId, ownerName, ...skill }, rating, policy] = await Promise.all([
    scanOf(db, row),
    db
      .selectFrom('skills')
      .innerJoin('users', 'users.id', 'skills.ownerId')
      .select(['ownerId', 'users.name as ownerName', 'installs', 'currentVersion'])
      .where('skills.name', '=', row.name)
      .executeTakeFirstOrThrow(),
    reviewsOf(db, row.name)
      .select(({ fn }) => [fn.avg<number | null>('rating').as('average'), fn.countAll<number>().as('count')])
      .executeTakeFirstOrThrow(),
    teamPolicy(db),
  ]);
  return {
    ...toVersion(row),
    ...skill,
    ...(await historyOf(db, caller, row, skill.currentVersion)),
    ...(await provenanceOf(db, caller, row, skill.currentVersion)),
    owner: { id: ownerId, name: ownerName },
    warning: warningOf(row, secretsIn(report, policy).length > 0),
    manifest: new TextDecoder().decode(manifest),
    report,
    licenceFiles,
    // The policy is for members only, even where the directory is public.
    forbidden: caller ? refusalsOf(policy, row.name, report) : [],
    rating,
  };
}

function refusalsOf(policy: Policy, name: string, { capabilities, files }: ScanReport): string[] {
  const shutOut = sourceRefusals(policy, [`team:${name}`]).map((refusal) => `${refusal}; an admin can add team:*`);
  return [...shutOut, ...forbiddenBy(policy, capabilities), ...limitRefusals(policy, files)];
}

function warningOf({ status, verdict, reason, blobId }: VersionRow, holdsSecret: boolean): string | null {
  const warnings = [
    status === 'revoked' && `An admin revoked this version: ${reason}`,
    status === 'rejected' && `An admin rejected this version: ${reason}`,
    status === 'withdrawn' && 'Its author withdrew this version.',
    blobId === noBlob && 'Its files have been deleted.',
    verdict === 'block' && 'The scan blocked this version. Read its findings before you use any of it.',
    holdsSecret && 'The scan found a credential in this version. Its owner should revoke that credential.',
    status === 'pending' && 'No admin has reviewed this version yet.',
  ];
  return warnings.filter(Boolean).join('\n') || null;
}
