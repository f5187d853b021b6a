import { resolve } from 'node:path';
import { readManifest } from '../../agents/candidates.ts';
import { sha256 } from '../../files/hash.ts';
import { readBytes } from '../../files/read.ts';
import type { Capability } from '../../grant/capability.ts';
import type { Grant } from '../../grant/grant.ts';
import type { Context } from '../../settings/context.ts';
import { sortedUnique } from '../../text/order.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { examine } from '../skills/examine.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { refusalOf } from '../skills/refusal.ts';
import { scannedScripts } from '../skills/scanned-scripts.ts';
import { recallPinnedFiles } from './pinned-files.ts';

export interface SkillGrant {
  name: string;
  path: string;
  /** The lock that holds the grant. Absent where it is kept on this machine alone. */
  lock?: string;
  grant: Grant;
  /** Its own `disallowed-tools`, which no grant lifts. */
  disallowed: string[];
  /** What a cloned lock asks for and nobody on this machine has approved. */
  requested: Capability[];
  /**
   * An `approved` script runs unasked; `byReview` if nobody has named it apart from its skill's review. `changed` was
   * approved with other content, and asks again. `concern` completes "The script, which ...".
   */
  scripts: { path: string; state: 'approved' | 'changed' | 'unapproved'; byReview?: boolean; concern?: string }[];
  /** Added files that the guard would ask about. */
  unreviewed: string[];
  /** The question about them. It completes "The skill NAME ...". */
  question?: string;
  /** Why the guard would not activate it. */
  refusal?: string;
}

/** @example (await showGrant(context, { skill: 'pdf' })).grant.hosts */
export async function showGrant(context: Context, choice: SkillChoice): Promise<SkillGrant> {
  const [known] = await requireCopies(context, choice);
  await recallPinnedFiles(context, known);
  return describeGrant(context, known);
}

export async function describeGrant(context: Context, known: KnownSkill): Promise<SkillGrant> {
  const examined = await examine(context, known);
  const { integrity, report, grant, requested, unreviewed, unconfirmed } = examined;
  const approvals = new Map(Object.entries(integrity.record.scripts ?? {}));
  const scanned = report.capabilities.flatMap(({ kind, value }) => (kind === 'script' ? value : []));
  const facts = scannedScripts(context, examined);
  const stateOf = (path: string): Omit<SkillGrant['scripts'][number], 'path'> => {
    if (approvals.get(path) === sha256(readBytes(resolve(known.folder, path)) ?? '')) return { state: 'approved' };
    if (facts[path] && !facts[path].concern) return { state: 'approved', byReview: true };
    return { state: approvals.has(path) ? 'changed' : 'unapproved', concern: facts[path]?.concern };
  };
  return {
    name: known.name,
    path: known.folder,
    lock: integrity.kind === 'pinned' ? known.pin!.scope.lockPath : undefined,
    grant,
    disallowed: readManifest(known.folder)?.disallowedTools ?? [],
    requested,
    scripts: sortedUnique([...scanned, ...approvals.keys()]).map((path) => ({ path, ...stateOf(path) })),
    unreviewed: unconfirmed ? unreviewed : [],
    question: unconfirmed?.reason,
    refusal: refusalOf(context, examined),
  };
}
