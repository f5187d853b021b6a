import { SkillmoatError } from '../../error.ts';
import { toolCapabilities, type Capability } from '../../grant/capability.ts';
import {
  capabilitiesOf,
  diffGrants,
  liftedRestrictions,
  neededTools,
  scannedActs,
  scannedGrant,
  widenGrant,
} from '../../grant/grant.ts';
import { applyPolicy } from '../../policy/apply-policy.ts';
import { entriesBelow, hashInstalled, isCounted } from '../../project/installed-files.ts';
import type { Context } from '../../settings/context.ts';
import { recordApproval } from '../../trust/approvals.ts';
import { isInstalledDependency, integrityOf } from '../../trust/integrity.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import { obstaclesTo } from '../../trust/obstacles.ts';
import { provenanceFacts } from '../../trust/provenance.ts';
import { readRevocations } from '../../trust/revocations.ts';
import { scanFolder } from '../../trust/scan-folder.ts';
import { changingGrants, readSkillRecord, writeSkillRecord } from '../../trust/skill-record.ts';
import type { Report } from '../../vet/report.ts';
import { examine } from '../skills/examine.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { changeGrant, withAcceptedHosts } from './change.ts';
import { recallPinnedFiles } from './pinned-files.ts';
import { describeGrant, type SkillGrant } from './show.ts';

/** What approving a skill's files as they are now would mean. */
export interface CurrentReview {
  name: string;
  changed: string[];
  added: string[];
  report: Report;
  /** What the skill could then do that it cannot now. */
  gains: Capability[];
  /** The restrictions that it would lose. */
  lifted: string[];
  /** The flag that approves it, if it takes one. */
  needs?: 'accept' | 'force';
}

export interface CurrentOptions extends SkillChoice {
  accept?: boolean;
  force?: boolean;
  /** Shown the review before anything is recorded. Resolving to `true` stands for `accept`. */
  onReview?: (review: CurrentReview) => boolean | Promise<boolean>;
}

/**
 * Scans a skill as it stands on disk and approves exactly those files on this machine. The pin is left as it is, so an
 * edited skill is still reported as modified, and `update` still will not overwrite it.
 */
export async function approveCurrent(context: Context, options: CurrentOptions): Promise<SkillGrant> {
  const copies = await requireCopies(context, options);
  for (const copy of copies) await recallPinnedFiles(context, copy);
  const known = copies.find((copy) => integrityOf(context, copy).difference?.changed.length) ?? copies[0];
  const examined = await examine(context, known);
  const { integrity, policy, grant: before } = examined;
  const { changed = [], added = [] } = integrity.difference ?? {};
  const leaveOut = (path: string) => isInstalledDependency(integrity, path);
  const files = hashInstalled(
    known.folder,
    entriesBelow(known.folder).filter(
      (file) =>
        (isCounted(file) || known.pin?.entry.shippedLitter?.[file.path] || changed.includes(file.path)) &&
        !leaveOut(file.path),
    ),
  );
  const report = applyPolicy((await scanFolder(context, known.folder, leaveOut, changed)).report, policy);

  const pin = integrity.kind === 'pinned' && changed.length === 0 ? known.pin : undefined;
  const undeclared = toolCapabilities(neededTools(report));
  const proposed = pin
    ? widenGrant(
        pin.entry.grant,
        report.capabilities.filter(({ kind }) => kind === 'autorun'),
      )
    : widenGrant(scannedGrant(report), [...undeclared, ...capabilitiesOf(before)]);
  const gains = diffGrants(before, proposed).added;
  const lifted = pin ? [] : liftedRestrictions(before, proposed);
  const approved = pin && report.digest === examined.report.digest ? examined.approved : undefined;
  // A hand-written skill had no approved grant that this could widen.
  const widening = (known.pin || integrity.record.approved) && { gains, lifted };
  // Files that are approved on this machine alone are in no lock.
  const { isUnder } = provenanceFacts(context, policy, pin ? known : { ...known, pin: undefined });
  const [obstacle] = obstaclesTo(
    { ...provenanceFacts(context, policy, known), isUnder, report, approved, ...widening },
    policy,
    readRevocations(context),
  );
  if (obstacle && !obstacle.flag)
    throw new SkillmoatError(obstacle.kind === 'revoked' ? 'revoked' : 'policy', `${known.name} ${obstacle.atLoad}`, {
      kind: 'refused',
    });

  const needs = obstacle?.flag;
  const agreed = await options.onReview?.({ name: known.name, changed, added, report, gains, lifted, needs });
  if (obstacle && !options.force && !(needs === 'accept' && (options.accept || agreed))) {
    throw new SkillmoatError('needs_consent', `${known.name} was not approved: ${obstacle.reason}`, {
      kind: 'refused',
      hint: `read what the review names, then add --${needs} to approve it`,
    });
  }

  const after = options.accept || options.force || agreed ? widenGrant(proposed, scannedActs(report)) : proposed;
  return changingGrants(context, async () => {
    if (pin) {
      const lacking = diffGrants(pin.entry.grant, after).added;
      if (lacking.length > 0) await changeGrant(context, examined, (grant) => widenGrant(grant, lacking));
      recordApproval(context, approvedDigest(pin.entry), [...capabilitiesOf(after), ...gains], report);
    } else {
      const own = new Set(report.allowedTools);
      const granted = { ...after, tools: after.tools?.filter((tool) => !own.has(tool)) };
      writeSkillRecord(context, known.id, {
        ...readSkillRecord(context, known.id),
        approved: { files, verdict: report.verdict },
        granted,
        reviewed: Object.fromEntries(
          report.files.filter(({ path }) => after.scripts?.includes(path)).map(({ path, sha256 }) => [path, sha256]),
        ),
      });
    }
    const [current = known] = (await requireCopies(context, options)).filter(({ folder }) => folder === known.folder);
    const { unconfirmed } = await examine(context, current);
    const record = withAcceptedHosts(readSkillRecord(context, known.id), policy, gains);
    writeSkillRecord(context, known.id, { ...record, ...(unconfirmed && { confirmed: [unconfirmed.key] }) });
    return describeGrant(context, current);
  });
}
