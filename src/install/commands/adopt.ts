import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SkillmoatError, unless } from '../../error.ts';
import { objectId } from '../../git/object-id.ts';
import { listInstalled } from '../../project/installed-files.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { droppedByPeer, findOnDisk, isPeerCopy } from '../../project/peer-copy.ts';
import type { Placements } from '../../project/placements.ts';
import { isFolder } from '../../project/status.ts';
import { isManifestName, manifestName } from '../../skill/manifest/manifest.ts';
import { isLitter, provenanceName } from '../../skill/paths.ts';
import { parentPath, type Tree } from '../../skill/tree/tree.ts';
import { entryAt, walk } from '../../skill/tree/walk.ts';
import { fetchLocked, type LockedOptions } from '../../sources/fetch-locked.ts';
import { treeOfCommit } from '../../sources/kinds/git/commit-tree.ts';
import { sourceOf } from '../../sources/kinds/registry.ts';
import type { Session } from '../../sources/session.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { wantedOf } from '../plan/locked-bundles.ts';

/** For each unpinned entry that has a copy here, the version that it is a copy of, or `undefined` if its source has none. */
export async function versionsOnDisk(
  session: Session,
  options: LockedOptions,
  placements: Placements,
  entries: readonly [string, LockEntry][],
  newest: readonly (SourcedSkill | SkillmoatError)[],
): Promise<Map<string, SourcedSkill | undefined>> {
  const versions = new Map<string, SourcedSkill | undefined>();
  for (const [index, [name, entry]] of entries.entries()) {
    if (isPinned(entry)) continue;
    // A link into node_modules is no copy.
    const copy = findOnDisk(placements, name).find(({ isLink, path }) => !isLink && isFolder(path));
    const result = newest[index];
    const skill = result instanceof SkillmoatError ? undefined : result;
    if (copy && (skill || hasCode(result, 'skill_gone', 'ref_not_found')))
      versions.set(name, await versionOnDisk(session, options, [name, entry], copy.path, skill));
  }
  return versions;
}

/**
 * The version of an unpinned skill that a folder is a copy of: the newest, or else the latest commit of its source
 * that holds those bytes. Commits are compared by object id, so only the one that fits has its files fetched.
 */
async function versionOnDisk(
  session: Session,
  options: LockedOptions,
  [name, entry]: [string, LockEntry],
  folder: string,
  newest: SourcedSkill | undefined,
): Promise<SourcedSkill | undefined> {
  if (newest && isPeerCopy(folder, newest.bundle)) return newest;
  const source = sourceOf(entry, options.root);
  const skillPath = entry.skillPath ?? newest?.origin.skillPath;
  if (source.kind !== 'git' || skillPath === undefined) return undefined;

  const mirror = session.mirror(source.url);
  const commits = await mirror.history(parentPath(skillPath));
  const ids = blobIds(folder, commits[0]?.id.length === 64 ? 'sha256' : 'sha1');
  for (const commit of commits) {
    if (!(await mayHold(treeOfCommit(mirror, commit), parentPath(skillPath), ids))) continue;
    const origin = { ...(newest?.origin ?? entry), skillPath, commit: commit.id };
    const [skill] = await fetchLocked(session, [{ ...wantedOf(name, entry, 'pinned'), origin }], options);
    if (!(skill instanceof SkillmoatError) && isPeerCopy(folder, skill!.bundle)) return skill;
  }
  return undefined;
}

function blobIds(folder: string, algorithm: string): Map<string, string | undefined> {
  const idOf = (path: string) =>
    unless(['EACCES'], () => objectId('blob', readFileSync(join(folder, path)), algorithm));
  return new Map(listInstalled(folder).map(({ path, stats }) => [path, stats.isFile() ? idOf(path) : undefined]));
}

/** A link's content cannot be told from its id, so it leaves the question open. */
async function mayHold(tree: Tree, skillFolder: string, ids: Map<string, string | undefined>): Promise<boolean> {
  const root = await entryAt(tree, skillFolder);
  if (root?.kind !== 'folder') return false;
  const entries = await walk(tree, [root]);
  let matched = 0;
  for (const entry of entries.filter(({ kind }) => kind === 'file')) {
    const inner = entry.path.slice(root.path ? root.path.length + 1 : 0);
    const path = isManifestName(inner) && !ids.has(inner) ? manifestName : inner;
    if (ids.get(path) === entry.id) matched++;
    else if (ids.has(path) || !(droppedByPeer.test(path) || isLitter(path) || path === provenanceName)) return false;
  }
  return matched === ids.size || entries.some(({ kind }) => kind === 'link');
}
