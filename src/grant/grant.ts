import { sortedUnique } from '../text/order.ts';
import { isRecord, isTextList } from '../text/record.ts';
import { capabilityKinds, formatCapability, type Capability, type CapabilityKind } from './capability.ts';

/** The capabilities that a person approved for one skill, as the lock stores them. Empty lists are left out. */
export interface Grant {
  /** Absent when the skill declares no `allowed-tools`. An empty list is kept, and means read-only. */
  tools?: string[];
  commands?: string[];
  hosts?: string[];
  reads?: string[];
  writes?: string[];
  env?: string[];
  scripts?: string[];
  autorun?: string[];
  /** Its scripts may run only through `skillmoat exec`. */
  sandbox?: boolean;
}

const grantKeys = {
  tool: 'tools',
  command: 'commands',
  host: 'hosts',
  read: 'reads',
  write: 'writes',
  env: 'env',
  script: 'scripts',
  autorun: 'autorun',
} as const satisfies Record<CapabilityKind, keyof Grant>;

/** `limitsTools` says whether the skill declares `allowed-tools` at all, even as an empty list. */
export function grantOf(capabilities: readonly Capability[], limitsTools: boolean): Grant {
  const grant: Grant = {};
  for (const kind of capabilityKinds) {
    const values = sortedUnique(
      capabilities.filter((capability) => capability.kind === kind).map(({ value }) => value),
    );
    if (kind === 'tool' ? limitsTools : values.length > 0) grant[grantKeys[kind]] = values;
  }
  return grant;
}

export function capabilitiesOf(grant: Grant): Capability[] {
  return capabilityKinds.flatMap((kind) => (grant[grantKeys[kind]] ?? []).map((value) => ({ kind, value })));
}

/** Adds capabilities. A grant with no limit on tools does not gain one. */
export function widenGrant(grant: Grant, capabilities: readonly Capability[]): Grant {
  return {
    ...grantOf([...capabilitiesOf(grant), ...capabilities], grant.tools !== undefined),
    ...(grant.sandbox && { sandbox: true }),
  };
}

export interface GrantDiff {
  added: Capability[];
  removed: Capability[];
}

/** What `after` permits that `before` did not, and the reverse. Dropping `allowed-tools` adds the tool `*`. */
export function diffGrants(before: Grant, after: Grant): GrantDiff {
  return { added: gains(before, after), removed: gains(after, before) };
}

export function isGrant(value: unknown): value is Grant {
  return isRecord(value) && Object.values(grantKeys).every((key) => value[key] === undefined || isTextList(value[key]));
}

function gains(before: Grant, after: Grant): Capability[] {
  const unlimited: Capability[] = before.tools && !after.tools ? [{ kind: 'tool', value: '*' }] : [];
  const had = new Set(capabilitiesOf(before).map(formatCapability));
  return [...unlimited, ...capabilitiesOf(after).filter((capability) => !had.has(formatCapability(capability)))];
}
