import { basename, resolve } from 'node:path';
import { readManifestText } from '../../agents/candidates.ts';
import { keyOf } from '../../files/hash.ts';
import { dynamic } from '../../grant/capability.ts';
import type { ActiveSkill } from '../../grant/decision/active-skill.ts';
import { capabilitiesOf, type Grant } from '../../grant/grant.ts';
import { rankOf, type Verdict } from '../../grant/level.ts';
import { applyPolicy, forbiddenBy } from '../../policy/apply-policy.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { layerRefusingRun, type Policy } from '../../policy/policy.ts';
import { pathSensitivity } from '../../programs/places.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot, foldersUpToGitRoot } from '../../settings/project-root.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import { readApproval } from '../../trust/approvals.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import { readRevocations } from '../../trust/revocations.ts';
import type { Report } from '../../vet/report.ts';
import { locate, portable } from '../acts/locate.ts';
import { currentRun } from '../run-settings.ts';
import { sandboxProblem } from '../sandbox/availability.ts';
import { clearLitter } from './clear-litter.ts';
import type { KnownSkill } from './identify.ts';
import { scanFolder } from './scan-folder.ts';
import type { Activation, Snapshot } from './snapshot.ts';
import { grantInForce, isInstalledDependency, standingOf, type Standing } from './standing.ts';

/** Everything that is known of one skill as it stands. */
export interface Examined {
  known: KnownSkill;
  standing: Standing;
  report: Report;
  policy: Policy;
  /** Files that nobody has reviewed: added since the approval, or not read by the scan. */
  unreviewed: string[];
}

export async function examine(context: Context, known: KnownSkill): Promise<Examined> {
  const standing = standingOf(context, known);
  const added = standing.difference?.added ?? [];
  const leaveOut = (path: string) => added.includes(path) || isInstalledDependency(standing, path);
  const { report, unread } = await scanFolder(context, known.folder, leaveOut);
  const policy = await loadPolicy(context, findProjectRoot(context));
  return { known, standing, report, policy, unreviewed: added.length > 0 ? added : unread };
}

/** Checks a skill as it is about to load: its files against their approval, its scan, revocations and policy. */
export async function checkSkill(context: Context, known: KnownSkill, earlier?: Snapshot): Promise<Activation> {
  clearLitter(known.folder, known.pin?.entry);
  const examined = await examine(context, known);
  const { report } = examined;
  const declared = earlier ? earlier.declared : report.allowedTools;
  const grant = grantWithSandbox(context, examined, declared);
  const refusal = refusalOf(context, examined, grant);
  return {
    skill: {
      name: known.name,
      id: known.id,
      folder: portable(known.folder),
      digest: earlier?.digest ?? report.digest,
      declared,
      disallowed: earlier ? earlier.disallowed : disallowedTools(known),
      grant,
      paths: grantedPaths(context, grant),
      unconfirmed: openQuestionAboutFiles(examined),
    },
    refusal: refusal && `The skill ${known.name} ${refusal}`,
    autoruns: autorunsOf(report).length > 0,
  };
}

export function disallowedTools({ folder }: KnownSkill): string[] {
  return parseManifest(readManifestText(folder) ?? '').disallowedTools;
}

export function questionAboutFiles({ known, unreviewed }: Examined): Snapshot['unconfirmed'] {
  if (unreviewed.length === 0) return undefined;
  return {
    key: `doubt ${known.id} ${keyOf(unreviewed.join('\0'))}`,
    reason: `holds files that nobody has reviewed (${listSome(unreviewed, 4)})`,
  };
}

/** The question about a skill's files, unless a person has confirmed them. */
export function openQuestionAboutFiles(examined: Examined): Snapshot['unconfirmed'] {
  const unconfirmed = questionAboutFiles(examined);
  return unconfirmed && !examined.standing.record.confirmed?.includes(unconfirmed.key) ? unconfirmed : undefined;
}

export function grantWithSandbox(context: Context, examined: Examined, declared = examined.report.allowedTools): Grant {
  const { known, standing, policy } = examined;
  const grant = grantInForce(context, known, standing, examined.report, declared);
  const required = policy.some(({ requireSandbox }) => requireSandbox) || currentRun(context)?.sandbox;
  const verdicts =
    standing.kind === 'pinned'
      ? [known.pin!.entry.approval.verdict, readApproval(context, approvedDigest(known.pin!.entry)).verdict]
      : [standing.record.approved?.verdict ?? 'pass'];
  const forced = () => verdicts.some((verdict) => rankOf(verdict) > rankOf('consent')) && !sandboxProblem(context);
  return required || grant.sandbox || (standing.record.sandbox ?? forced()) ? { ...grant, sandbox: true } : grant;
}

/** Completes "The skill NAME ...". */
export function refusalOf(context: Context, examined: Examined, grant: Grant): string | undefined {
  const { known, standing, report, policy } = examined;
  const revocations = readRevocations(context);
  const revoked = revocations.get(report.digest) ?? revocations.get(known.pin?.entry.digest ?? '');
  if (revoked !== undefined) return `has been revoked by your team: ${revoked}. The user can update or remove it.`;
  const [forbidden] = forbiddenBy(policy, [...capabilitiesOf(grant), ...report.capabilities]);
  if (forbidden) return `is refused by policy: ${forbidden}.`;
  const barring = currentRun(context)?.headless && layerRefusingRun(policy, [known.name, basename(known.folder)]);
  if (barring) return `cannot be used in a run: ${barring.path} lists it under notRunnable.`;

  const approve = (flag: string) => `The user can run \`skillmoat grant ${shellWord(known.name)} --current${flag}\``;
  const changed = standing.difference?.changed ?? [];
  if (changed.length > 0) {
    const what = `has changed since it was approved (${listSome(changed, 4)}).`;
    return standing.kind === 'mounted' ? what : `${what} ${approve('')} to scan and approve the change.`;
  }
  if (standing.kind === 'mounted' || standing.approvedHere) return undefined;

  const block = applyPolicy(report, withoutProject(policy)).findings.find(({ level }) => level === 'block');
  const approved: Verdict = readApproval(context, known.pin ? approvedDigest(known.pin.entry) : report.digest).verdict;
  if (block && rankOf(approved) < rankOf(applyPolicy(report, policy).verdict))
    return `has a block finding (${block.rule} at ${block.file}:${block.line}). ${approve(' --force')} after reading it.`;
  const unasked = standing.kind === 'pinned' && autorunsOf(report).find((kind) => !grant.autorun?.includes(kind));
  return unasked
    ? `runs code unasked (${unasked}), which nobody on this machine has approved. ${approve(' --accept')}.`
    : undefined;
}

/** A cloned repository's own waivers can make a finding easier to approve, but cannot approve it. */
function withoutProject(policy: Policy): Policy {
  return policy.filter(({ layer }) => layer !== 'project');
}

function autorunsOf({ capabilities }: Report): string[] {
  return capabilities
    .filter(({ kind, value }) => kind === 'autorun' && /^(hooks|load-time)$/.test(value))
    .map(({ value }) => value);
}

function grantedPaths(context: Context, grant: Grant): ActiveSkill['paths'] {
  const project = resolve(foldersUpToGitRoot(context).at(-1)!);
  return capabilitiesOf(grant).flatMap(({ kind, value }) => {
    if ((kind !== 'read' && kind !== 'write') || value === dynamic) return [];
    const glob = locate(value, project, context.home).real;
    return [{ access: kind, glob, sensitive: pathSensitivity(kind, value) !== undefined }];
  });
}
