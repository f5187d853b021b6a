import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError, usageError } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import { realPath } from '../../files/read.ts';
import { dynamic, except, formatCapability, toolCapabilities, type Capability } from '../../grant/capability.ts';
import { shortPath } from '../../grant/decision/objection.ts';
import { capabilitiesOf, grantOf, narrowGrant, widenGrant, type Grant } from '../../grant/grant.ts';
import { changeEntry } from '../../install/transaction/transaction.ts';
import { layerRefusingHost, policyRequires, type Policy } from '../../policy/policy.ts';
import { forbiddenBy, hostRefusals } from '../../policy/refusals.ts';
import { hostOf } from '../../programs/hosts.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { recordApproval, withdrawApproval } from '../../trust/approvals.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import { changingGrants, writeSkillRecord, type SkillRecord } from '../../trust/skill-record.ts';
import { locate, portable } from '../acts/locate.ts';
import { examine, type Examined } from '../skills/examine.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { scriptPath, showGrant, type SkillGrant } from './show.ts';

export interface GrantChange extends SkillChoice {
  /** A `script` is approved for good, by its content. */
  capabilities?: Capability[];
  /** Whether its scripts may run only through `exec`. */
  sandbox?: boolean;
  /** Whether its `allowed-tools` also holds when the model loads it in the middle of other work. */
  strictTools?: boolean;
  /** Also grant a host outside policy's `allowedHosts`. */
  accept?: boolean;
}

type Revocation = Pick<GrantChange, keyof SkillChoice | 'capabilities'>;

/**
 * Widens a skill's grant: in the lock for an installed skill, and otherwise on this machine.
 *
 * @example await grantSkill(context, { skill: 'pdf', capabilities: [{ kind: 'host', value: 'example.com' }] });
 */
export async function grantSkill(context: Context, change: GrantChange): Promise<SkillGrant> {
  await changingGrants(context, () => widen(context, change));
  return showGrant(context, change);
}

async function widen(context: Context, change: GrantChange): Promise<void> {
  const examined = await examine(context, (await requireCopies(context, change))[0]);
  const { known, integrity, policy } = examined;
  const capabilities = (change.capabilities ?? []).map((capability) => asStored(context, capability));
  const [forbidden] = forbiddenBy(policy, capabilities);
  if (forbidden) throw new SkillmoatError('policy', forbidden, { kind: 'refused' });
  const [host] = change.accept ? [] : hostRefusals(policy, capabilities);
  if (host)
    throw new SkillmoatError('needs_consent', host, { kind: 'refused', hint: 'add --accept to grant it anyway' });
  if (change.sandbox === false && policyRequires(policy, 'requireSandbox'))
    throw new SkillmoatError('policy', 'policy requires the sandbox for every skill', { kind: 'refused' });
  if (change.strictTools === false && policyRequires(policy, 'strictTools'))
    throw new SkillmoatError('policy', 'policy sets strictTools for every skill', { kind: 'refused' });

  const { sandbox, strictTools } = change;
  const switches = { ...(sandbox !== undefined && { sandbox }), ...(strictTools !== undefined && { strictTools }) };
  const record = { ...withAcceptedHosts(integrity.record, policy, capabilities), ...switches };
  for (const { kind, value } of capabilities) {
    if (kind !== 'script') continue;
    const path = scriptPath(context, known, value);
    record.scripts = { ...record.scripts, [path]: sha256(readFileSync(join(known.folder, path))) };
  }
  const added = capabilities.filter(({ kind }) => kind !== 'script');
  if (!examined.grant.tools && added.some(({ kind }) => kind === 'tool'))
    context.warn(`${known.name} declares no allowed-tools, so it can use every tool already`);

  if (integrity.kind !== 'pinned') {
    record.granted = widenGrant({ tools: [], ...record.granted }, added);
  } else if (added.length > 0 || Object.keys(switches).length > 0) {
    await changeGrant(context, examined, (grant) => widenGrant({ ...grant, ...switches }, added));
    recordApproval(context, approvedDigest(known.pin!.entry), added);
  }
  writeSkillRecord(context, known.id, record);
}

/**
 * Takes capabilities and script approvals back. With none named it takes back all that `grant` has given, leaving what
 * the skill's own files ask for.
 */
export async function revokeSkill(context: Context, change: Revocation): Promise<SkillGrant> {
  await changingGrants(context, () => takeBack(context, change));
  return showGrant(context, change);
}

async function takeBack(context: Context, change: Revocation): Promise<void> {
  const examined = await examine(context, (await requireCopies(context, change))[0]);
  const { known, integrity, report } = examined;
  const named = (change.capabilities ?? []).map((capability) => asStored(context, capability));
  const narrowPinned = (removed: Capability[]) => {
    withdrawApproval(context, approvedDigest(known.pin!.entry), removed);
    return changeGrant(context, examined, (grant) => narrowGrant(grant, removed));
  };
  if (named.length === 0) {
    const own = [...report.capabilities, ...toolCapabilities(report.undeclaredTools)];
    if (integrity.kind === 'pinned') await narrowPinned(except(capabilitiesOf(known.pin!.entry.grant), own));
    const { sandbox, strictTools, revokedTools } = integrity.record;
    writeSkillRecord(context, known.id, {
      sandbox: sandbox || undefined,
      strictTools: strictTools || undefined,
      revokedTools,
    });
    return;
  }

  const scripts = new Map(Object.entries(integrity.record.scripts ?? {}));
  const current = integrity.kind === 'pinned' ? known.pin!.entry.grant : examined.grant;
  for (const capability of named) {
    const { kind, value } = capability;
    const had =
      kind === 'script'
        ? scripts.delete(value) || scripts.delete(scriptPath(context, known, value))
        : except([capability], capabilitiesOf(current)).length === 0;
    if (had) continue;
    throw new SkillmoatError('not_granted', `${known.name} was not granted ${formatCapability(capability)}`, {
      hint: `run \`skillmoat grant ${known.name}\` to see its grant`,
    });
  }
  const removed = named.filter(({ kind }) => kind !== 'script');
  const record = { ...integrity.record, scripts: Object.fromEntries(scripts) };
  if (integrity.kind !== 'pinned') {
    record.granted = narrowGrant(record.granted ?? {}, removed);
    record.revokedTools = [...(record.revokedTools ?? []), ...(grantOf(removed, true).tools ?? [])];
  } else if (removed.length > 0) await narrowPinned(removed);
  writeSkillRecord(context, known.id, record);
}

/** Notes which of these newly approved capabilities are hosts outside `allowedHosts`. */
export function withAcceptedHosts(record: SkillRecord, policy: Policy, approved: readonly Capability[]): SkillRecord {
  const hosts = approved.flatMap(({ kind, value }) =>
    kind === 'host' && layerRefusingHost(policy, value) ? value : [],
  );
  return hosts.length > 0
    ? { ...record, acceptedHosts: [...new Set([...(record.acceptedHosts ?? []), ...hosts])] }
    : record;
}

export async function changeGrant(
  context: Context,
  { known }: Examined,
  change: (grant: Grant) => Grant,
): Promise<void> {
  await changeEntry(context, known.pin!.scope, known.name, (entry) => ({ ...entry, grant: change(entry.grant) }));
}

/** A lock holds no path of this machine, and a host has no scheme or port. A relative path starts at the project. */
function asStored(context: Context, { kind, value }: Capability): Capability {
  if (!value.trim()) throw usageError(`--${kind} needs a value`);
  if (kind === 'host') return { kind, value: (/[:/]/.test(value) && hostOf(value)) || value.toLowerCase() };
  if ((kind !== 'read' && kind !== 'write') || value === dynamic || value.startsWith('*')) return { kind, value };
  const project = portable(foldersUpToGitRoot(context).at(-1)!);
  const { spelled } = locate(value, project, context.home);
  const homes = [context.home, realPath(context.home)].map((home) =>
    shortPath(spelled, { project, home: portable(home) }),
  );
  return { kind, value: value.startsWith('../') ? value : (homes.find((short) => short !== spelled) ?? spelled) };
}
