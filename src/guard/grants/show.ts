import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { readManifest } from '../../agents/candidates.ts';
import { SkillmoatError } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import { isInside, readBytes, realPath } from '../../files/read.ts';
import type { Capability } from '../../grant/capability.ts';
import type { Grant } from '../../grant/grant.ts';
import type { Context } from '../../settings/context.ts';
import { sortedUnique } from '../../text/order.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { portable } from '../acts/locate.ts';
import { examine } from '../skills/examine.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { refusalOf } from '../skills/refusal.ts';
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
  /** `changed` was approved with other content, and asks again. */
  scripts: { path: string; state: 'approved' | 'changed' | 'unapproved' }[];
  /** Added files that the guard would ask about. */
  unreviewed: string[];
  /** The question about them. It completes "The skill NAME ...". */
  doubt?: string;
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
  const stateOf = (path: string) => {
    if (!approvals.has(path)) return 'unapproved';
    return approvals.get(path) === sha256(readBytes(resolve(known.folder, path)) ?? '') ? 'approved' : 'changed';
  };
  return {
    name: known.name,
    path: known.folder,
    lock: integrity.kind === 'pinned' ? known.pin!.scope.lockPath : undefined,
    grant,
    disallowed: readManifest(known.folder)?.disallowedTools ?? [],
    requested,
    scripts: sortedUnique([...scanned, ...approvals.keys()]).map((path) => ({ path, state: stateOf(path) })),
    unreviewed: unconfirmed ? unreviewed : [],
    doubt: unconfirmed?.reason,
    refusal: refusalOf(context, examined),
  };
}

/** A script's path in its skill, given that or any other path to it. */
export function scriptPath({ cwd }: Context, { name, folder }: KnownSkill, typed: string): string {
  const file = [resolve(folder, typed), resolve(cwd, typed)]
    .map(realPath)
    .find((path) => isInside(folder, path) && statSync(path, { throwIfNoEntry: false })?.isFile());
  if (file) return portable(relative(folder, file));
  throw new SkillmoatError('script_not_found', `${name} has no file ${typed}`, {
    hint: `run \`skillmoat grant ${name}\` to see its scripts`,
  });
}
