import { dirname } from 'node:path';
import { usageError } from '../../error.ts';
import { realPath } from '../../files/read.ts';
import type { Policy } from '../../policy/policy.ts';
import { linkRefusals } from '../../policy/refusals.ts';
import { sourceFolder } from '../../project/lock-entry.ts';
import { lockedName, type Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { liesUnder } from '../../trust/lies-under.ts';

interface Destination {
  scope: Scope;
  policy: Policy;
  lock: Lock;
}

/** With `link`, all. By default, the user's own: those that stand in an agent's folder of this scope, and in no lock. */
export function skillsToLink(
  context: Context,
  destination: Destination,
  skills: SourcedSkill[],
  { link, copy, as }: { link?: boolean; copy?: boolean; as?: string },
): SourcedSkill[] {
  const { scope, lock } = destination;
  if (link) return skills;
  if (copy || as !== undefined || skills[0]?.origin.sourceType !== 'local') return [];
  const placements = new Placements(context, scope);
  // A project's `skills/` is OpenClaw's folder, but far more often a source like any other.
  const agentFolders = [...placements.everyFolder()].flatMap(([folder, [reader]]) =>
    scope.kind === 'project' && reader?.projectFolder === 'skills' ? [] : placements.resolve(folder),
  );
  return skills.filter((skill) => {
    const home = sourceFolder(scope, skill.origin);
    const isOwn = home && agentFolders.includes(realPath(dirname(home))) && lockedName(lock, skill.name) === undefined;
    return isOwn && refusalsToLink(context, destination, skill).length === 0;
  });
}

export function refusalsToLink(context: Context, { scope, policy }: Destination, skill: SourcedSkill): string[] {
  const folder = linkedFolderOf(scope, skill);
  return linkRefusals(policy, (path) => liesUnder(context, path, folder)).map((why) => `${skill.name}: ${why}`);
}

export function linkedFolderOf(scope: Scope, { origin }: SourcedSkill): string {
  const folder = sourceFolder(scope, origin);
  if (!folder) throw usageError('--link takes a folder on this machine', 'clone the source, then link its folder');
  return realPath(folder);
}
