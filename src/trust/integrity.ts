import { entriesBelow } from '../project/installed-files.ts';
import type { Context } from '../settings/context.ts';
import { dependencyFolder, differenceFrom, differenceFromPin, type Difference } from './difference.ts';
import type { KnownSkill } from './pins.ts';
import { readSkillRecord, type SkillRecord } from './skill-record.ts';

/** How a skill's files compare with what was approved, and so where its grant comes from. */
export interface Integrity {
  /** `local` is a skill that is hand-written, or whose edits were approved on this machine. */
  kind: 'pinned' | 'mounted' | 'local';
  record: SkillRecord;
  /** Absent for a hand-written skill, which may change freely. */
  difference?: Difference;
  /** Whether `grant --current` approved exactly these files. */
  approvedHere: boolean;
}

export function integrityOf(context: Context, { id, folder, pin, mounted }: KnownSkill): Integrity {
  const record = readSkillRecord(context, id);
  const entries = mounted || pin || record.approved ? entriesBelow(folder) : [];
  if (mounted)
    return { kind: 'mounted', record, difference: differenceFrom(folder, mounted.files, entries), approvedHere: false };
  const fromPin = pin && differenceFromPin(context, folder, pin.entry, entries);
  if (fromPin?.changed.length === 0) return { kind: 'pinned', record, difference: fromPin, approvedHere: false };

  const local = record.approved && differenceFrom(folder, record.approved.files, entries);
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

/** Whether a path is among dependencies that were installed into the skill, not shipped with it. */
export function isInstalledDependency({ difference }: Integrity, path: string): boolean {
  const folder = dependencyFolder.exec(path);
  const prefix = folder && path.slice(0, folder.index + folder[0].length);
  return prefix !== null && !difference?.approved.some((file) => file.path.startsWith(prefix));
}
