import { accessSync, constants } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { hasManifest } from '../../agents/candidates.ts';
import { unless } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import { gather } from '../../install/needs/gather.ts';
import type { GatheredSkill, GatherOptions } from '../../install/needs/gathered.ts';
import { treeWithout } from '../../skill/tree/filtered-tree.ts';
import { folderTree } from '../../skill/tree/folder-tree.ts';
import { childPath, foldersAbove, isWithin, parentPath, type TreeEntry } from '../../skill/tree/tree.ts';
import { asCommitted } from '../../sources/kinds/folder/as-committed.ts';
import { gitRootAbove } from '../../sources/kinds/folder/ignored-paths.ts';
import type { Session } from '../../sources/session.ts';
import type { Origin } from '../../sources/source.ts';
import { treeSource } from '../../sources/tree-source.ts';

/**
 * A skill that was named by its own folder, followed by the skills around it that it needs: those of its repository or,
 * outside one, those next door. Other files there may be the user's, so none is read. Absent if it needs no such skill.
 */
export async function withNeighbours(
  session: Session,
  { name, skill }: GatheredSkill,
  options: GatherOptions,
): Promise<GatheredSkill[] | undefined> {
  const { source: folder, sourceType, skillPath = '' } = skill.origin;
  if (sourceType !== 'local' || parentPath(skillPath) !== '') return undefined;
  const { home, env } = session.context;
  const above = gitRootAbove(folder);
  const repository = above && !isInside(above, realPath(home)) ? above : undefined;
  const root = repository ?? dirname(folder);
  if (root === folder || !isListable(root)) return undefined;

  const own = relative(root, folder).replaceAll(sep, '/');
  const isInSkill = (path: string) =>
    [path, ...foldersAbove(path)].some((each) => each !== '' && hasManifest(join(root, each)));
  const mayHoldSkills = ({ path, name, kind }: TreeEntry) =>
    repository && kind === 'folder' && (!name.startsWith('.') || isWithin(path, own)) && isListable(join(root, path));
  const skills = treeWithout(folderTree(root), (entry) => !mayHoldSkills(entry) && !isInSkill(entry.path));
  const foundIn = treeSource(asCommitted(skills, root, env), {
    origin: { source: root, sourceType },
    rootName: basename(root),
  });
  const origin = { ...skill.origin, source: root, skillPath: childPath(own, skillPath) };
  const members = await gather(session, [{ name, skill: { ...skill, foundIn, origin } }], options);
  if (members.length === 1) return undefined;
  return members.map((member) => ({ ...member, skill: { ...member.skill, origin: asOwnSource(member.skill.origin) } }));
}

function isListable(folder: string): boolean {
  return unless(['EACCES', 'EPERM'], () => (accessSync(folder, constants.R_OK | constants.X_OK), true)) ?? false;
}

/** Policy then judges each folder as if it had been typed. */
function asOwnSource(origin: Origin): Origin {
  const { source, skillPath = '' } = origin;
  return { ...origin, source: join(source, parentPath(skillPath)), skillPath: basename(skillPath) };
}
