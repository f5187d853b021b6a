import { hasCode, SkillmoatError } from '../error.ts';
import { capabilityInWords } from '../grant/capability-words.ts';
import { formatCapability, isAct, type Capability } from '../grant/capability.ts';
import { limitMeter } from '../skill/limits.ts';
import { oneLine } from '../text/printable.ts';
import { count, listSome } from '../text/wording.ts';
import { layerForbidding, layerRefusingHost, layerRefusingSource, limitsOf, type Policy } from './policy.ts';

const dayMs = 24 * 60 * 60 * 1000;

/** `names` are all that the source goes by. The message uses the first. */
export function sourceRefusals(policy: Policy, names: readonly string[]): string[] {
  const layer = layerRefusingSource(policy, names);
  if (!layer) return [];
  const key = layer.isForCopying && layer.allowedUpstreams ? 'allowedUpstreams' : 'allowedSources';
  const remedy = layer.isForCopying && layer.layer === 'team' ? '; an admin can list it under allowedUpstreams' : '';
  return [`${names[0]} is not among the ${key} of ${layer.path}${key === 'allowedSources' ? remedy : ''}`];
}

/** Why policy refuses these capabilities outright. No flag or waiver overrides it. */
export function forbiddenBy(policy: Policy, capabilities: readonly Capability[]): string[] {
  const refusals: string[] = [];
  for (const capability of capabilities) {
    const layer = layerForbidding(policy, capability);
    if (!layer) continue;
    refusals.push(
      `${isAct(capability) || capability.kind === 'autorun' ? formatCapability(capability) : capabilityInWords(capability)} is forbidden by ${layer.path}`,
    );
  }
  return [...new Set(refusals)];
}

/** Unlike the other refusals, these yield to `--accept`. */
export function hostRefusals(policy: Policy, capabilities: readonly Capability[]): string[] {
  return capabilities.flatMap(({ kind, value }) => {
    const layer = kind === 'host' && layerRefusingHost(policy, value);
    return layer ? `${value} is not among the allowedHosts of ${layer.path}` : [];
  });
}

export function pinRefusals(policy: Policy, { commit, refType }: { commit?: string; refType?: string }): string[] {
  const layer = commit && refType !== 'tag' && refType !== 'commit' && policy.find(({ requirePins }) => requirePins);
  return layer ? [`${layer.path} requires a tag or commit, as in SOURCE#${commit.slice(0, 12)}`] : [];
}

export function unpinnedRefusals(policy: Policy): string[] {
  const layer = policy.find(({ requirePins }) => requirePins);
  return layer
    ? [`its lock entry has no digest, and ${layer.path} sets requirePins; \`skillmoat install\` pins it`]
    : [];
}

/** A linked folder can change at any time, so it is neither pinned nor approved by a lock. */
export function linkRefusals(policy: Policy, isUnder?: (path: string) => boolean): string[] {
  const layer = policy.find(({ requirePins }) => requirePins);
  return [
    ...(layer ? [`a linked skill is not pinned, and ${layer.path} sets requirePins; add it with --copy`] : []),
    ...(isUnder ? unapprovedRefusals(policy, isUnder) : []),
  ];
}

export function limitRefusals(policy: Policy, files: readonly { path: string; size: number }[]): string[] {
  const limits = limitsOf(policy);
  const meter = limitMeter(limits);
  try {
    for (const { path, size } of files) meter(size > limits.fileBytes ? oneLine(path, 200) : path, size);
    return [];
  } catch (error) {
    if (!hasCode(error, 'too_large')) throw error;
    return [error.message];
  }
}

/** For a skill that no lock approves. `isUnder` says whether it lies in a folder that a layer names. */
export function unapprovedRefusals(policy: Policy, isUnder: (path: string) => boolean): string[] {
  const layer = policy.find(
    ({ requireApproved, approvedPaths = [] }) => requireApproved && !approvedPaths.some(isUnder),
  );
  return layer ? [`no lock approves its files, and ${layer.path} sets requireApproved`] : [];
}

/** A limit that cannot be enforced must not pass for one that is met. */
export function unknownTermRefusals(policy: Policy): string[] {
  return policy.flatMap(({ path, unknownTerms }) =>
    unknownTerms
      ? `${path} uses ${oneLine(listSome(unknownTerms, 5), 200)}, which this release cannot enforce; upgrade Skillmoat`
      : [],
  );
}

/** One message for each layer whose `minimumAgeDays` this version has not reached. */
export function tooYoung(policy: Policy, { publishedAt }: { publishedAt?: Date }): string[] {
  return policy.flatMap(({ path, minimumAgeDays }) => {
    const from = publishedAt && minimumAgeDays && new Date(publishedAt.getTime() + minimumAgeDays * dayMs);
    if (!from || from <= new Date()) return [];
    return `this version is younger than the minimum age of ${count(minimumAgeDays, 'day')} in ${path}; it qualifies on ${from.toISOString().slice(0, 10)}`;
  });
}

export function assertNoRefusal([refusal]: readonly string[]): void {
  if (refusal)
    throw new SkillmoatError('policy_refused', refusal, { kind: 'refused', hint: 'no flag overrides policy' });
}
