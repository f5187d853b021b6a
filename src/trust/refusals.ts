import { capabilitiesOf, grantOf, type Grant } from '../grant/grant.ts';
import { forbiddenBy } from '../policy/apply-policy.ts';
import type { Policy } from '../policy/policy.ts';
import type { LockEntry } from '../project/lock-entry.ts';
import type { SourcedSkill } from '../sources/source.ts';
import { count } from '../text/wording.ts';
import type { Report } from '../vet/report.ts';
import { revocationMessage } from './revocations.ts';

const day = 24 * 60 * 60 * 1000;

/** Why policy or the team refuses a candidate. No flag overrides these. */
export function refusalsOf(
  policy: Policy,
  revoked: ReadonlyMap<string, string>,
  { skill, restoring }: { skill: SourcedSkill; restoring?: boolean },
  report: Report,
  grant: Grant,
  earlier: LockEntry | undefined,
): string[] {
  const reason = revoked.get(report.digest);
  const refusals = reason === undefined ? [] : [revocationMessage(reason)];
  if (policy.length === 0) return refusals;
  refusals.push(
    ...forbiddenBy(policy, capabilitiesOf(grantOf([...report.capabilities, ...capabilitiesOf(grant)], true))),
  );
  if (restoring) return refusals;

  const { commit, refType } = skill.origin;
  const strict = commit && refType !== 'tag' && refType !== 'commit' && policy.find(({ requirePins }) => requirePins);
  if (strict) refusals.push(`${strict.path} requires a tag or commit, as in SOURCE#${commit.slice(0, 12)}`);
  return earlier?.digest === report.digest ? refusals : [...refusals, ...tooYoung(policy, skill)];
}

/** One message for each layer whose `minimumAgeDays` this version has not reached. */
export function tooYoung(policy: Policy, { publishedAt }: SourcedSkill): string[] {
  return policy.flatMap(({ path, minimumAgeDays }) => {
    const from = publishedAt && minimumAgeDays ? new Date(publishedAt.getTime() + minimumAgeDays * day) : undefined;
    if (!from || from <= new Date()) return [];
    return [
      `this version is younger than the minimum age of ${count(minimumAgeDays!, 'day')} in ${path}; it qualifies on ${from.toISOString().slice(0, 10)}`,
    ];
  });
}
