import { namesOfAddress } from '../../net/address-names.ts';
import { policyForCopying, type Policy } from '../../policy/policy.ts';
import { sourceRefusals } from '../../policy/refusals.ts';
import type { SkillPage } from '../../protocol/directory.ts';
import { ApiError } from '../../protocol/errors.ts';
import { isSameSource, type UpstreamClaim } from '../../protocol/provenance.ts';
import type { Queries } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Caller } from '../feature.ts';

type Columns = Pick<Tables['skillVersions'], 'upstream' | 'needs'>;

export function upstreamOf(row: Pick<Columns, 'upstream'> | undefined): UpstreamClaim | null {
  return JSON.parse(row?.upstream ?? 'null') as UpstreamClaim | null;
}

export function needsOf({ needs }: Pick<Columns, 'needs'>): string[] {
  return JSON.parse(needs ?? '[]') as string[];
}

export function provenanceColumns(upstream: UpstreamClaim | undefined, needs: string[]): Columns {
  return {
    upstream: upstream ? JSON.stringify(upstream) : null,
    needs: needs.length > 0 ? JSON.stringify(needs) : null,
  };
}

/** Whether an upload of a version's very files says something that a reviewer has not been told of them. */
export function changesProvenance(row: Columns, upstream: UpstreamClaim | undefined, needs: string[]): boolean {
  if (!upstream && needs.length === 0) return false;
  const known = upstreamOf(row);
  const isMoved = upstream && (!isSameSource(known, upstream) || known?.ref !== upstream.ref);
  return isMoved || String(needsOf(row)) !== String(needs);
}

/** Nobody asked for a skill that comes only because another needs it, so it must not displace one of the same name. */
export function refuseOtherSource(
  name: string,
  current: Columns | undefined,
  upstream: UpstreamClaim | undefined,
): void {
  const known = upstreamOf(current);
  if (current && upstream?.dependency && (!isSameSource(known, upstream) || known?.edited))
    throw new ApiError(409, 'other_source', `the directory has its own ${name}, which is left as it is`);
}

/** It goes by the submitter's word. That stops a mistake and a client whose policy is behind; the review stops a lie. */
export function refuseForbiddenUpstream(policy: Policy, upstream: UpstreamClaim | null | undefined): void {
  if (!upstream) return;
  const [refusal] = sourceRefusals(policyForCopying(policy), namesOfClaim(upstream));
  if (refusal) throw new ApiError(409, 'policy_refused', refusal);
}

function namesOfClaim({ source, sourceType, sourceBaseUrl }: UpstreamClaim): string[] {
  if (sourceType === 'npm') return [`npm:${source.replace(/^npm:/, '').replace(/(?<=.)@.*/, '')}`];
  if (sourceType === 'github') return namesOfAddress({ url: `https://github.com/${source}.git` });
  return namesOfAddress({ url: sourceType === 'well-known' ? (sourceBaseUrl ?? `https://${source}`) : source });
}

/** An address may be of a private repository, so a stranger gets none. */
export async function provenanceOf(
  db: Queries,
  caller: Caller | undefined,
  row: Columns & { name: string },
  currentVersion: number | null,
): Promise<Pick<SkillPage, 'upstream' | 'currentUpstream' | 'needs'>> {
  const names = needsOf(row);
  const [current, needed] = await Promise.all([
    db
      .selectFrom('skillVersions')
      .select('upstream')
      .where((is) => is.and({ name: row.name, version: currentVersion ?? 0 }))
      .executeTakeFirst(),
    names.length > 0
      ? db.selectFrom('skills').select(['name', 'currentVersion']).where('name', 'in', names).execute()
      : [],
  ]);
  return {
    upstream: caller ? upstreamOf(row) : null,
    currentUpstream: caller ? upstreamOf(current) : null,
    needs: names.map((name) => needed.find((skill) => skill.name === name) ?? { name, currentVersion: null }),
  };
}
