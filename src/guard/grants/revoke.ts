import { SkillmoatError } from '../../error.ts';
import { except, formatCapability, toolCapabilities, type Capability } from '../../grant/capability.ts';
import { capabilitiesOf, grantOf, narrowGrant } from '../../grant/grant.ts';
import type { Context } from '../../settings/context.ts';
import { sortedUnique } from '../../text/order.ts';
import { readApproval, withdrawApproval } from '../../trust/approvals.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import { changingGrants, writeSkillRecord } from '../../trust/skill-record.ts';
import { examine, type Examined } from '../skills/examine.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { changeGrant, type GrantChange } from './change.ts';
import { scriptsNamed } from './script-paths.ts';
import { showGrant, type SkillGrant } from './show.ts';
import { asStored } from './stored-capability.ts';

type Revocation = Pick<GrantChange, keyof SkillChoice | 'capabilities'>;

/**
 * Takes capabilities and script approvals back. With none named it takes back every act, every script's approval and
 * all that `grant` has given, leaving what the skill's own files ask for.
 */
export async function revokeSkill(context: Context, change: Revocation): Promise<SkillGrant> {
  await changingGrants(context, async () => {
    const examined = await examine(context, (await requireCopies(context, change))[0]);
    const named = (change.capabilities ?? []).map((capability) => asStored(context, capability));
    await (named.length > 0 ? takeBack(context, examined, named) : takeAllBack(context, examined));
  });
  return showGrant(context, change);
}

async function takeAllBack(context: Context, examined: Examined): Promise<void> {
  const { known, integrity, report } = examined;
  const own = [
    ...report.capabilities.filter(({ kind }) => kind !== 'act'),
    ...toolCapabilities(report.undeclaredTools),
  ];
  if (integrity.kind === 'pinned') {
    const beyond = except(capabilitiesOf(known.pin!.entry.grant), own);
    await narrowPinned(context, examined, beyond, approvedScripts(context, examined));
  }
  const { sandbox, strictTools, revokedTools } = integrity.record;
  const kept = { sandbox: sandbox || undefined, strictTools: strictTools || undefined, revokedTools };
  writeSkillRecord(context, known.id, kept);
}

async function takeBack(context: Context, examined: Examined, named: Capability[]): Promise<void> {
  const { known, integrity } = examined;
  const approved = approvedScripts(context, examined);
  const held = capabilitiesOf(integrity.kind === 'pinned' ? known.pin!.entry.grant : examined.grant);
  const matching = (wanted: Capability): Capability[] => {
    const { kind, value } = wanted;
    // A kind of act stands for each of its commands.
    if (kind === 'act') return held.filter((each) => each.kind === kind && `${each.value}:`.startsWith(`${value}:`));
    if (kind !== 'script') return except([wanted], except([wanted], held));
    const paths = approved.includes(value) ? [value] : scriptsNamed(context, known, value, approved);
    return paths.filter((path) => approved.includes(path)).map((path) => ({ kind, value: path }));
  };
  const lacking = named.find((capability) => matching(capability).length === 0);
  if (lacking)
    throw new SkillmoatError('not_granted', `${known.name} was not granted ${formatCapability(lacking)}`, {
      hint: `run \`skillmoat grant ${known.name}\` to see its grant`,
    });

  const found = named.flatMap(matching);
  const removed = found.filter(({ kind }) => kind !== 'script');
  const scripts = except(found, removed).map(({ value }) => value);
  const without = (hashes: Record<string, string> = {}) =>
    Object.fromEntries(Object.entries(hashes).filter(([path]) => !scripts.includes(path)));
  const { record } = integrity;
  const narrowed = { ...record, scripts: without(record.scripts), reviewed: without(record.reviewed) };
  if (integrity.kind === 'pinned') await narrowPinned(context, examined, removed, scripts);
  else {
    narrowed.granted = narrowGrant(record.granted ?? {}, removed);
    narrowed.revokedTools = [...(record.revokedTools ?? []), ...(grantOf(removed, true).tools ?? [])];
  }
  writeSkillRecord(context, known.id, narrowed);
}

/** The scripts that a review or a yes has approved on this machine, whatever their content is now. */
function approvedScripts(context: Context, { known: { pin }, integrity: { record } }: Examined): string[] {
  const byReview = pin ? readApproval(context, approvedDigest(pin.entry)).capabilities : [];
  return sortedUnique([
    ...Object.keys({ ...record.scripts, ...record.reviewed }),
    ...byReview.flatMap((entry) => /^script:(.*)/s.exec(entry)?.[1] ?? []),
  ]);
}

/** A script stays in the lock, which only lists it. Its approval is this machine's. */
async function narrowPinned(context: Context, examined: Examined, removed: Capability[], scripts: string[]) {
  const withdrawn = [...removed, ...scripts.map((value) => ({ kind: 'script' as const, value }))];
  withdrawApproval(context, approvedDigest(examined.known.pin!.entry), withdrawn);
  if (removed.length > 0) await changeGrant(context, examined, (grant) => narrowGrant(grant, removed));
}
