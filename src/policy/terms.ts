import { capabilityKinds } from '../grant/capability.ts';
import { isTextList } from '../text/record.ts';
import { policySchema } from './schema.ts';

/** The keys, and the kinds of capability, that one release understands in a policy. */
interface Terms {
  keys: readonly string[];
  kinds: readonly string[];
}

export const currentTerms: Terms = { keys: Object.keys(policySchema.shape), kinds: capabilityKinds };

/** Those of release 0.1.0, which ignores a team's policy as a whole if it holds anything else. */
export const firstTerms: Terms = {
  keys: `$schema allowedSources requirePins allowedHosts forbiddenCapabilities limits minimumAgeDays requireSandbox
    notRunnable autoApproveCostUsd permissionMode waivers`.split(/\s+/),
  kinds: ['tool', 'command', 'host', 'read', 'write', 'env', 'script', 'autorun'],
};

/** Divides a policy into the part that a release understands, and the names of the rest. A switch that is off asks nothing. */
export function splitPolicy(
  policy: object,
  { keys, kinds }: Terms,
): { known: Record<string, unknown>; unknown: string[] } {
  const entries = Object.entries(policy);
  const known = Object.fromEntries(entries.filter(([key]) => keys.includes(key)));
  const unknown = entries.flatMap(([key, value]) => (keys.includes(key) || value === false ? [] : key));
  const { forbiddenCapabilities: patterns } = known;
  if (!isTextList(patterns)) return { known, unknown };
  const isKnown = (pattern: string) => kinds.includes(pattern.split(':')[0]!);
  return {
    known: { ...known, forbiddenCapabilities: patterns.filter(isKnown) },
    unknown: [...unknown, ...patterns.filter((pattern) => !isKnown(pattern))],
  };
}
