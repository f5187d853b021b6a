/*
 * Git on Windows seldom has links. It checks one out as a text file, which no agent follows, and commits a junction
 * file by file. A copy is the only thing that every clone can load, so it stands in for the link in such a repository.
 */
import { dirname, resolve } from 'node:path';
import { pluginHost } from '../agents/agents.ts';
import { bridgeStatus } from '../agents/claude-code/bridge-status.ts';
import { readText, statOf } from '../files/read.ts';
import { isGitSetting, trackedFiles } from '../git/tracked-files.ts';
import type { Context } from '../settings/context.ts';
import { maxLinkBytes } from '../skill/tree/walk.ts';
import { isPinned, type LockEntry, type PinnedEntry } from './lock-entry.ts';
import type { Lock } from './lock-file.ts';
import type { Placement, Placements } from './placements.ts';

/** Whether a place that would get a link gets a copy. `earlier` is the skill's entry so far. */
export type TakesCopy = (placement: Placement, earlier: LockEntry | undefined) => boolean;

/** A committed copy stays. New ones are made where git has no links, and beside those that were committed. */
export function copiesForLinks(placements: Placements, lock: Lock): TakesCopy {
  const { kind, root } = placements.scope;
  let lacksLinks: boolean | undefined;
  const folders = new Map<string, boolean>();
  const holdsStandIn = (folder: string) =>
    [...lock.skills].some(
      ([name, entry]) =>
        isLinked(entry) &&
        placements
          .planned(name, entry)
          .some(({ path, link }) => link && dirname(path) === folder && isCommittedCopy(path)),
    );

  return ({ path, link }, earlier) => {
    if (!link) return false;
    if (isLinked(earlier) && isCommittedCopy(path)) return true;
    const stats = statOf(path);
    if (kind !== 'project' || stats?.isSymbolicLink()) return false;
    // Asking takes a process, which an install on another system is spared.
    const mayLackLinks = process.platform === 'win32' || stats?.isFile();
    if (mayLackLinks && (lacksLinks ??= isGitSetting(root, 'core.symlinks', false))) return true;
    const folder = dirname(path);
    return folders.get(folder) ?? folders.set(folder, holdsStandIn(folder)).get(folder)!;
  };
}

/** Whether a path is what git checks out for a link to `target` where it may not make one. */
export function isLinkAsText(path: string, target: string): boolean {
  const stats = statOf(path);
  const text = stats?.isFile() && stats.size < maxLinkBytes ? readText(path) : undefined;
  return Boolean(text && !text.includes('\0') && resolve(dirname(path), text) === target);
}

/**
 * A skill's places, without a link that came as text where the bridge brings Claude Code the shared copy instead.
 * The bridge runs nothing unasked, so a skill that does would not work over it.
 */
export function placesInUse(context: Context, placements: Placements, name: string, entry: PinnedEntry): Placement[] {
  const places = placements.of(name, entry);
  const isBridged = ({ path, link }: Placement) => {
    if (!link || placements.scope.kind !== 'project' || entry.grant.autorun?.length) return false;
    if (!isLinkAsText(path, places[0]!.path) || !placements.foldersOf([pluginHost.id]).includes(dirname(path)))
      return false;
    const { state, options } = bridgeStatus(context);
    return state === 'on' && options.projectSkills;
  };
  return places.filter((place) => !isBridged(place));
}

function isLinked(entry: LockEntry | undefined): entry is PinnedEntry {
  return isPinned(entry) && entry.mode !== 'copy';
}

function isCommittedCopy(path: string): boolean {
  return Boolean(statOf(path)?.isDirectory()) && trackedFiles(path).size > 0;
}
