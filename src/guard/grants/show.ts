import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import { isInside, readBytes, realPath } from '../../files/read.ts';
import type { Capability } from '../../grant/capability.ts';
import { diffGrants, type Grant } from '../../grant/grant.ts';
import type { Context } from '../../settings/context.ts';
import { sortedUnique } from '../../text/order.ts';
import { portable } from '../acts/locate.ts';
import {
  disallowedTools,
  examine,
  grantWithSandbox,
  openQuestionAboutFiles,
  refusalOf,
} from '../skills/check-skill.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import type { KnownSkill } from '../skills/identify.ts';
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
  const doubt = openQuestionAboutFiles(examined)?.reason;
  const { standing, report, unreviewed } = examined;
  const grant = grantWithSandbox(context, examined);
  const refusal = refusalOf(context, examined, grant);
  const pin = standing.kind === 'pinned' ? known.pin : undefined;
  const approvals = new Map(Object.entries(standing.record.scripts ?? {}));
  const scanned = report.capabilities.flatMap(({ kind, value }) => (kind === 'script' ? value : []));
  const stateOf = (path: string) => {
    if (!approvals.has(path)) return 'unapproved';
    return approvals.get(path) === sha256(readBytes(resolve(known.folder, path)) ?? '') ? 'approved' : 'changed';
  };
  return {
    name: known.name,
    path: known.folder,
    lock: pin?.scope.lockPath,
    grant,
    disallowed: disallowedTools(known),
    requested: pin ? diffGrants(grant, pin.entry.grant).added : [],
    scripts: sortedUnique([...scanned, ...approvals.keys()]).map((path) => ({ path, state: stateOf(path) })),
    unreviewed: doubt ? unreviewed : [],
    doubt,
    refusal: refusal && `The skill ${known.name} ${refusal}`,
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
