import type * as z from 'zod/mini';
import { formatCapability, type Capability } from '../grant/capability.ts';
import { defaultLimits, type Limits } from '../skill/limits.ts';
import { matchesWildcard } from '../text/wildcard.ts';
import type { policySchema } from './schema.ts';

/** One `skillmoat.json`. */
export type PolicyFile = z.output<typeof policySchema>;

export interface PolicyLayer extends PolicyFile {
  layer: 'machine' | 'team' | 'user' | 'project';
  /** The file that it came from, for messages. */
  path: string;
  /** What a team's policy uses that this release does not know, and so cannot enforce. */
  unknownTerms?: string[];
  /** Set by `policyForCopying`. */
  isForCopying?: boolean;
}

/** What messages call a team's policy where it is in no file of the reader's. */
export const teamPolicyName = 'the team policy';

/** Every layer in force. Something is permitted only if each of them permits it, so layers only tighten. */
export type Policy = readonly PolicyLayer[];

const climbs = /(^|[/:])(\.|%2e){2}(\/|$)/i;
/** A folder beside the project is spelled `../shared`. */
const leadingParents = /^(\.\.(\/|$))+/;

/** Whether any layer turns a switch on. */
export function policyRequires(
  policy: Policy,
  key: 'requireSandbox' | 'requireApproved' | 'strictTools' | 'confirmScripts',
): boolean {
  return policy.some((layer) => layer[key]);
}

export function namesAnySigners(policy: Policy): boolean {
  return policy.some(({ signers }) => signers?.length);
}

export function limitsLicences(policy: Policy): boolean {
  return policy.some(({ allowedLicences }) => allowedLicences);
}

export function limitsOf(policy: Policy, base: Limits = defaultLimits): Limits {
  const least = (key: keyof Limits) =>
    policy.reduce((limit, { limits }) => Math.min(limit, limits?.[key] ?? Infinity), base[key]);
  return { files: least('files'), fileBytes: least('fileBytes'), totalBytes: least('totalBytes') };
}

/** Policy as it holds for copying skills into a team's directory: a layer's `allowedUpstreams` stands in for its `allowedSources`. */
export function policyForCopying(policy: Policy): Policy {
  return policy.map((layer) => ({
    ...layer,
    allowedSources: layer.allowedUpstreams ?? layer.allowedSources,
    isForCopying: true,
  }));
}

/** The layer that does not allow a source, given every name that the source goes by. */
export function layerRefusingSource(policy: Policy, names: readonly string[]): PolicyLayer | undefined {
  // A `..` would let a name that starts inside an allowed place end outside it.
  const plain = names.filter((name) => !climbs.test(name.replace(leadingParents, '')));
  return policy.find(
    ({ allowedSources }) =>
      allowedSources && !allowedSources.some((pattern) => plain.some((name) => matchesWildcard(pattern, name))),
  );
}

export function layerRefusingHost(policy: Policy, host: string): PolicyLayer | undefined {
  const name = plainHost(host);
  return policy.find(
    ({ allowedHosts }) => allowedHosts && !allowedHosts.some((pattern) => matchesWildcard(plainHost(pattern), name)),
  );
}

/** The layer that forbids a capability, by its kind (`autorun`) or by `kind:pattern` (`read:~/.ssh*`). */
export function layerForbidding(policy: Policy, capability: Capability): PolicyLayer | undefined {
  // Every pattern starts with its kind. A server asks this of every capability in its inventory.
  const isOfKind = (pattern: string) => pattern.startsWith(capability.kind);
  if (!policy.some(({ forbiddenCapabilities }) => forbiddenCapabilities?.some(isOfKind))) return undefined;
  const plain = capability.kind === 'host' ? plainHost : (text: string) => text;
  const full = formatCapability(capability);
  // `act:publish` forbids every command of that kind.
  const names = capability.kind === 'act' ? [full, full.split(':', 2).join(':')] : [full];
  return policy.find(({ forbiddenCapabilities = [] }) =>
    forbiddenCapabilities.some(
      (pattern) =>
        pattern === capability.kind ||
        (isOfKind(pattern) && names.some((name) => matchesWildcard(plain(pattern), plain(name)))),
    ),
  );
}

/** `Example.com.` and `example.com` are one host. */
function plainHost(host: string): string {
  return host.toLowerCase().replace(/\.$/, '');
}

/** The layer whose `notRunnable` lists a skill, given every name that it goes by. */
export function layerRefusingRun(policy: Policy, names: readonly string[]): PolicyLayer | undefined {
  return policy.find(({ notRunnable = [] }) =>
    notRunnable.some((pattern) => names.some((name) => matchesWildcard(pattern.toLowerCase(), name.toLowerCase()))),
  );
}
