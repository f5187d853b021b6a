import { SkillmoatError } from '../error.ts';
import { formatCapability, type Capability } from '../grant/capability.ts';
import { count } from '../text/wording.ts';
import { layerForbidding, layerRefusingHost, layerRefusingSource, type Policy } from './policy.ts';

const dayMs = 24 * 60 * 60 * 1000;

/** `names` are all that the source goes by. The message uses the first. */
export function sourceRefusals(policy: Policy, names: readonly string[]): string[] {
  const layer = layerRefusingSource(policy, names);
  return layer ? [`${names[0]} is not among the allowedSources of ${layer.path}`] : [];
}

/** Why policy refuses these capabilities outright. No flag or waiver overrides it. */
export function forbiddenBy(policy: Policy, capabilities: readonly Capability[]): string[] {
  const refusals = capabilities.flatMap((capability) => {
    const layer = layerForbidding(policy, capability);
    return layer ? `${formatCapability(capability)} is forbidden by ${layer.path}` : [];
  });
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
