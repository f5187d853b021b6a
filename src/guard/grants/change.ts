import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import type { Capability } from '../../grant/capability.ts';
import { widenGrant, type Grant } from '../../grant/grant.ts';
import { changeEntry } from '../../install/transaction/transaction.ts';
import { layerRefusingHost, policyRequires, type Policy } from '../../policy/policy.ts';
import { forbiddenBy, hostRefusals } from '../../policy/refusals.ts';
import type { Context } from '../../settings/context.ts';
import { recordApproval } from '../../trust/approvals.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import { changingGrants, writeSkillRecord, type SkillRecord } from '../../trust/skill-record.ts';
import { examine, type Examined } from '../skills/examine.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { scannedScripts } from '../skills/scanned-scripts.ts';
import { scriptsNamed } from './script-paths.ts';
import { showGrant, type SkillGrant } from './show.ts';
import { asStored } from './stored-capability.ts';

export interface GrantChange extends SkillChoice {
  /** A `script` is a file, a folder or a pattern. Each script that it names is approved for good, by its content. */
  capabilities?: Capability[];
  /** Whether its scripts may run only through `exec`. */
  sandbox?: boolean;
  /** Whether its `allowed-tools` also holds when the model loads it in the middle of other work. */
  strictTools?: boolean;
  /** Also grant a host outside policy's `allowedHosts`. */
  accept?: boolean;
}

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
  const listed = Object.keys(scannedScripts(context, examined));
  const scripts = capabilities.flatMap(({ kind, value }) =>
    kind === 'script' ? scriptsNamed(context, known, value, listed) : [],
  );
  for (const path of scripts)
    record.scripts = { ...record.scripts, [path]: sha256(readFileSync(join(known.folder, path))) };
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
