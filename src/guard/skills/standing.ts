import { capabilitiesOf, widenGrant, type Grant } from '../../grant/grant.ts';
import type { Context } from '../../settings/context.ts';
import { lockedGrant } from '../../trust/locked-grant.ts';
import { readSkillRecord, type SkillRecord } from '../../trust/skill-record.ts';
import type { Report } from '../../vet/report.ts';
import type { KnownSkill } from './identify.ts';
import { dependencyFolder, differenceFrom, differenceFromPin, type Difference } from './integrity.ts';

/** How a skill's files compare with what was approved, and so where its grant comes from. */
export interface Standing {
  /** `local` is a skill that is hand-written, or whose edits were approved on this machine. */
  kind: 'pinned' | 'mounted' | 'local';
  record: SkillRecord;
  /** Absent for a hand-written skill, which may change freely. */
  difference?: Difference;
  /** Whether `grant --current` approved exactly these files. */
  approvedHere: boolean;
}

export function standingOf(context: Context, { id, folder, pin, mounted }: KnownSkill): Standing {
  const record = readSkillRecord(context, id);
  if (mounted)
    return { kind: 'mounted', record, difference: differenceFrom(folder, mounted.files), approvedHere: false };
  const fromPin = pin && differenceFromPin(context, folder, pin.entry);
  if (fromPin?.changed.length === 0) return { kind: 'pinned', record, difference: fromPin, approvedHere: false };

  const local = record.approved && differenceFrom(folder, record.approved.files);
  const unchanged = local?.changed.length === 0;
  if (!fromPin)
    return {
      kind: 'local',
      record,
      approvedHere: unchanged && local.added.every((path) => dependencyFolder.test(path)),
    };
  return unchanged
    ? { kind: 'local', record, difference: local, approvedHere: true }
    : { kind: 'pinned', record, difference: fromPin, approvedHere: false };
}

/** The grant in force. `declared` is the skill's own `allowed-tools`, which counts only where no lock speaks for it. */
export function grantInForce(
  context: Context,
  { pin, mounted }: KnownSkill,
  { kind, record }: Standing,
  report: Report,
  declared: string[] | undefined,
): Grant {
  if (kind === 'pinned') return lockedGrant(context, pin!, report).inForce;
  if (kind === 'mounted') return mounted!.grant;
  const tools = declared?.filter((tool) => !record.revokedTools?.includes(tool));
  return widenGrant({ tools, restrictions: record.granted?.restrictions }, capabilitiesOf(record.granted ?? {}));
}

/** Whether a path is among dependencies that were installed into the skill, not shipped with it. */
export function isInstalledDependency({ difference }: Standing, path: string): boolean {
  const folder = dependencyFolder.exec(path);
  const prefix = folder && path.slice(0, folder.index + folder[0].length);
  return prefix !== null && !difference?.approved.some((file) => file.path.startsWith(prefix));
}
