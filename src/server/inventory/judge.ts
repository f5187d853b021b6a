import { posix } from 'node:path';
import { messageOf } from '../../error.ts';
import { capabilityKinds, type Capability } from '../../grant/capability.ts';
import { layerForbidding, limitsOf, namesAnySigners, type Policy, type PolicyFile } from '../../policy/policy.ts';
import { judgeSignatures } from '../../policy/signer-trust.ts';
import { signersFor } from '../../policy/signers.ts';
import { skillRefusals, type PolicyFacts } from '../../policy/skill-refusals.ts';
import type { ReportedFacts, SkillVariant } from '../../protocol/inventory-report.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import type { Queries } from '../database/database.ts';
import { revocationsIn } from '../directory/revocations.ts';
import { teamPolicy } from '../settings/settings.ts';
import type { FleetCopy } from './fleet.ts';

export interface InventoryRefusal {
  status: 'revoked' | 'forbidden';
  reasons: string[];
}

/** What keeps an installed skill from loading, if anything does. */
export type Judge = (copy: Pick<FleetCopy, 'variant' | 'status'> & { slot?: number }) => InventoryRefusal | undefined;

const byOwnWord: Record<string, InventoryRefusal | undefined> = {
  revoked: { status: 'revoked', reasons: ['the machine has heard that it is revoked'] },
  forbidden: { status: 'forbidden', reasons: ['a policy on the machine refused it at its last report'] },
};

/** Gives the judge for the team's present policy and revocations. It keeps its verdicts for as long as those stay. */
export function currentJudge(db: Queries): () => Promise<Judge> {
  let last: { key: string; judge: Judge } | undefined;
  return async () => {
    const [policy, revocations] = await Promise.all([teamPolicy(db), revocationsIn(db)]);
    const revoked = revocations.map(({ digest, reason }) => [digest, reason] as const);
    const key = JSON.stringify([policy, revoked]);
    if (last?.key === key) return last.judge;
    const byTeam = judgeBy(policy, new Map(revoked));
    const judge: Judge = (copy) =>
      byTeam(copy) ?? (copy.status === 'revoked' || copy.status === 'forbidden' ? byOwnWord[copy.status] : undefined);
    return (last = { key, judge }).judge;
  };
}

export function judgeBy(policy: Policy, revoked: ReadonlyMap<string, string> = new Map()): Judge {
  const verdicts = [] as (InventoryRefusal | null | undefined)[];
  const reportOf = reportFor(policy);
  const verdictOn = (variant: SkillVariant): InventoryRefusal | null => {
    const why = revoked.get(variant.digest ?? '') ?? revoked.get(variant.sourceDigest ?? '');
    if (why !== undefined) return { status: 'revoked', reasons: [why] };
    const reasons = skillRefusals(policy, policyFactsOf(policy, variant, reportOf(variant.facts)));
    return reasons.length > 0 ? { status: 'forbidden', reasons } : null;
  };
  return ({ variant, slot, status }) => {
    if (status === 'missing') return undefined;
    if (slot === undefined) return verdictOn(variant) ?? undefined;
    // An array with a wide gap would become a slow dictionary.
    while (verdicts.length <= slot) verdicts.push(undefined);
    if (verdicts[slot] === undefined) verdicts[slot] = verdictOn(variant);
    return verdicts[slot] ?? undefined;
  };
}

/** A pattern that looks past a tool's name or an act's kind, into the command that a report leaves out. */
const reachesIntoCommand = /^(tool:[^(]*\((?!\*\)?$)|act:[^:]*:)/;

export function unjudgedPatterns({ forbiddenCapabilities = [] }: PolicyFile): string[] {
  return forbiddenCapabilities.filter((pattern) => reachesIntoCommand.test(pattern));
}

function policyFactsOf(
  policy: Policy,
  { name, digest, sourceDigest, facts }: SkillVariant,
  report: PolicyFacts['report'],
): PolicyFacts {
  const { unapprovedAt, sourceNames, upstreamNames, licence, unpinned, linked, oversized } = facts;
  return {
    sourceNames,
    upstreamNames,
    licence,
    unpinned,
    linked,
    oversized,
    names: [name, facts.originalName ?? name],
    digest: digest ?? undefined,
    sourceDigest,
    signatureRefusals: signatureRefusals(policy, facts),
    report,
    isUnder:
      unapprovedAt === undefined ? undefined : (path) => matchesWildcard(posix.join(path, '*'), `${unapprovedAt}/`),
  };
}

/** Only the capabilities and files that policy can object to. Thousands of variants share a few capabilities, so each is looked up once. */
function reportFor(policy: Policy): (facts: ReportedFacts) => PolicyFacts['report'] {
  const limits = policy.some((layer) => layer.limits) ? limitsOf(policy) : undefined;
  const known = new Map(capabilityKinds.map((kind) => [kind, new Map<string, boolean>()]));
  const isForbidden = (capability: Capability) => {
    const ofKind = known.get(capability.kind)!;
    let answer = ofKind.get(capability.value);
    if (answer === undefined) ofKind.set(capability.value, (answer = !!layerForbidding(policy, capability)));
    return answer;
  };
  return ({ capabilities, size }) => {
    const isOver =
      limits &&
      size &&
      (size.files > limits.files || size.largestBytes > limits.fileBytes || size.totalBytes > limits.totalBytes);
    return { capabilities: capabilities.filter(isForbidden), files: isOver ? filesOf(size) : [] };
  };
}

function signatureRefusals(policy: Policy, { sourceNames = [], signatures }: ReportedFacts): string[] {
  if (!namesAnySigners(policy)) return [];
  const signers = signersFor(policy, sourceNames);
  if (!signers.some(({ required }) => required)) return [];
  try {
    return judgeSignatures(signatures, signers).refusals;
  } catch (error) {
    // One machine's damaged certificate must not take the pages from every admin.
    return [`the signature that was reported cannot be read: ${messageOf(error)}`];
  }
}

/** Files with the reported number, largest size and total, which is all that a limit looks at. */
function filesOf(size: ReportedFacts['size']): { path: string; size: number }[] {
  const files = [];
  for (let left = size?.totalBytes ?? 0; size && files.length < size.files; left -= Math.min(left, size.largestBytes))
    files.push({ path: 'a file', size: Math.min(left, size.largestBytes) });
  return files;
}
