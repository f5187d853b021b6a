import { sortedUnique } from '../text/order.ts';
import { isRecord, isTextList } from '../text/record.ts';
import { capabilityKinds, except, isAct, type Capability, type CapabilityKind } from './capability.ts';

/** The capabilities that a person approved for one skill, and its restrictions, as the lock stores them. Empty lists are left out. */
export interface Grant {
  /** Absent when the skill declares no `allowed-tools`. An empty list is kept, and means read-only. */
  tools?: string[];
  /** A kind of act, or one command of that kind: see `holdsAct`. A scan alone never grants one. */
  acts?: string[];
  commands?: string[];
  hosts?: string[];
  reads?: string[];
  writes?: string[];
  env?: string[];
  scripts?: string[];
  autorun?: string[];
  /** What its own files rule out, as the scan's report lists it. These hold whether or not a lock repeats them. */
  restrictions?: string[];
  /** Its scripts may run only through `skillmoat exec`. */
  sandbox?: boolean;
  /** `tools` is an allow-list even when the model loads the skill in the middle of other work. */
  strictTools?: boolean;
}

/** What a grant gains when it loses its `tools` list. */
export const anyTool: Capability = { kind: 'tool', value: '*' };

const grantKeys = {
  act: 'acts',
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
    const values = sortedUnique(capabilities.filter((capability) => capability.kind === kind).flatMap(grantedValues));
    if (kind === 'tool' ? limitsTools : values.length > 0) grant[grantKeys[kind]] = values;
  }
  return grant;
}

/** The part of a scan's report that a grant is made from. */
export interface Scanned {
  capabilities: readonly Capability[];
  allowedTools?: string[];
  restrictions?: string[];
}

/** What a skill's own files ask for, apart from acts, which a person approves by name. */
export function scannedGrant({ capabilities, allowedTools, restrictions }: Scanned): Grant {
  const withoutActs = capabilities.filter(({ kind }) => kind !== 'act');
  return { ...grantOf(withoutActs, allowedTools !== undefined), ...(restrictions && { restrictions }) };
}

/** The acts that a scan found, each as a grant would name it: `publish:npm publish`. */
export function scannedActs({ capabilities }: Scanned): Capability[] {
  return capabilitiesOf(grantOf(capabilities.filter(isAct), false));
}

/** The tools that a skill's instructions need beyond its list. An empty list means read-only, and gains none. */
export function neededTools({ allowedTools, undeclaredTools }: Scanned & { undeclaredTools: string[] }): string[] {
  return allowedTools?.length ? undeclaredTools : [];
}

export function capabilitiesOf(grant: Grant): Capability[] {
  return capabilityKinds.flatMap((kind) => (grant[grantKeys[kind]] ?? []).map((value) => ({ kind, value })));
}

/** Adds capabilities. A grant with no limit on tools does not gain one. */
export function widenGrant(grant: Grant, capabilities: readonly Capability[]): Grant {
  return withCapabilities(grant, [...capabilitiesOf(grant), ...capabilities]);
}

/** Takes capabilities away, and keeps every restriction. */
export function narrowGrant(grant: Grant, capabilities: readonly Capability[]): Grant {
  return withCapabilities(grant, except(capabilitiesOf(grant), capabilities));
}

export interface GrantDiff {
  added: Capability[];
  removed: Capability[];
}

/** What `after` permits that `before` did not, and the reverse. Dropping `allowed-tools` adds the tool `*`. */
export function diffGrants(before: Grant, after: Grant): GrantDiff {
  return { added: gains(before, after), removed: gains(after, before) };
}

/** The restrictions that `before` has and `after` lacks. Losing one widens a grant. */
export function liftedRestrictions(before: Grant, after: Grant): string[] {
  return (before.restrictions ?? []).filter((restriction) => !after.restrictions?.includes(restriction));
}

export function isGrant(value: unknown): value is Grant {
  return (
    isRecord(value) &&
    [...Object.values(grantKeys), 'restrictions'].every((key) => value[key] === undefined || isTextList(value[key]))
  );
}

/** An act that a review showed is granted for the commands that it showed, not for its whole kind. */
function grantedValues({ value, commands }: Capability): string[] {
  return commands?.map((command) => `${value}:${command}`) ?? [value];
}

function gains(before: Grant, after: Grant): Capability[] {
  const unlimited: Capability[] = before.tools && !after.tools ? [anyTool] : [];
  return [...unlimited, ...except(capabilitiesOf(after), capabilitiesOf(before))];
}

function withCapabilities(
  { tools, restrictions, sandbox, strictTools }: Grant,
  capabilities: readonly Capability[],
): Grant {
  return {
    ...grantOf(capabilities, tools !== undefined),
    ...(restrictions && { restrictions }),
    ...(sandbox && { sandbox }),
    ...(strictTools && { strictTools }),
  };
}
