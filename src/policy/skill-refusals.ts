import type { Capability } from '../grant/capability.ts';
import { capabilitiesOf, type Grant } from '../grant/grant.ts';
import { deniedRefusals } from './denied-skills.ts';
import { licenceRefusals } from './licences.ts';
import type { Policy } from './policy.ts';
import {
  forbiddenBy,
  limitRefusals,
  linkRefusals,
  pinRefusals,
  sourceRefusals,
  tooYoung,
  unapprovedRefusals,
  unknownTermRefusals,
  unpinnedRefusals,
} from './refusals.ts';

/** What policy asks about a skill. Whatever is left out is not refused. */
export interface PolicyFacts {
  /** From the scan of its files. */
  report?: { digest?: string; capabilities: readonly Capability[]; files: readonly { path: string; size: number }[] };
  grant?: Grant;
  /** Its name here, and the one in its source. */
  names?: string[];
  /** The digest in its lock. */
  digest?: string;
  /** That of its folder in the source, where the files were adapted. */
  sourceDigest?: string;
  /** Those that it had before a team's patch. */
  unpatchedDigests?: string[];
  /** An SPDX expression, `other` or `none`. */
  licence?: string;
  /** Every name by which policy can allow its source. */
  sourceNames?: string[];
  /** Those of the source from which a team copied it. They can only deny it. */
  upstreamNames?: string[];
  /** What `judgeSignatures` holds against it. */
  signatureRefusals?: string[];
  /** Its lock entry has no digest. */
  unpinned?: boolean;
  /** `add --link` serves its folder live. */
  linked?: boolean;
  /** Set if no lock approves its files. It says whether the skill lies under one of policy's `approvedPaths`. */
  isUnder?: (path: string) => boolean;
  /** It is too large to be scanned whole. */
  oversized?: boolean;
  /** Set if it is about to enter a lock. `publishedAt` counts only for files that are new to it. */
  entering?: { origin: { commit?: string; refType?: string }; publishedAt?: Date };
}

/**
 * Every reason for which policy refuses one skill outright. Machines ask it before they install or load a skill, and the
 * server asks it of their inventories, so a new key of policy gets its refusal here and nowhere else.
 */
export function skillRefusals(policy: Policy, facts: PolicyFacts): string[] {
  const { report, grant, names, sourceNames, upstreamNames, entering } = facts;
  const digests = [report?.digest, facts.digest, facts.sourceDigest, ...(facts.unpatchedDigests ?? [])];
  const scanned = report?.capabilities ?? [];
  return [
    ...unknownTermRefusals(policy),
    ...(sourceNames ? sourceRefusals(policy, sourceNames) : []),
    ...deniedRefusals(policy, { names, sourceNames, upstreamNames, digests }),
    ...(facts.licence ? licenceRefusals(policy, facts.licence) : []),
    ...(facts.signatureRefusals ?? []),
    ...(facts.unpinned ? unpinnedRefusals(policy) : []),
    ...(facts.linked ? linkRefusals(policy) : []),
    ...(facts.isUnder ? unapprovedRefusals(policy, facts.isUnder) : []),
    ...forbiddenBy(policy, grant ? [...capabilitiesOf(grant), ...scanned] : scanned),
    ...(policy.some(({ limits }) => limits) ? sizeRefusals(policy, facts) : []),
    ...(entering ? [...pinRefusals(policy, entering.origin), ...tooYoung(policy, entering)] : []),
  ];
}

function sizeRefusals(policy: Policy, { report, oversized }: PolicyFacts): string[] {
  return oversized ? ['the skill is over the limits for one skill'] : limitRefusals(policy, report?.files ?? []);
}
