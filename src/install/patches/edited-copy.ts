import { SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { localTimeoutMs, tryGit } from '../../git/git.ts';
import { isPinned, sourceFolder, type LockEntry, type PinnedEntry } from '../../project/lock-entry.ts';
import { findOnDisk, matchesPeerHash } from '../../project/peer-copy.ts';
import type { Placement, Placements } from '../../project/placements.ts';
import { placementStatuses, rehash } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { pluginManifestPath } from '../../skill/plugin.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { listSome } from '../../text/wording.ts';
import { readReceipts } from '../transaction/receipts.ts';
import { patchProblem } from './patch-problem.ts';

/** The folder that holds a skill's edits; `undefined` if there is nothing to record. */
export async function editedCopy(
  context: Context,
  placements: Placements,
  name: string,
  entry: LockEntry,
): Promise<string | undefined> {
  const edited = isPinned(entry) ? editedPlaces(placements, name, entry) : peersPlaces(placements, name, entry);
  const unfit = edited.find(({ path, isReduced }) => isReduced || !statOf(path)?.isDirectory());
  if (unfit)
    throw new SkillmoatError('unpatchable', `${unfit.path} is not a whole copy of ${name}`, {
      hint: 'make the edit in another copy, and undo it in this one',
    });
  if (new Set(edited.map(({ path }) => rehash(path))).size > 1)
    throw new SkillmoatError('unpatchable', `${listSome(edited.map(({ path }) => path))} have different edits`, {
      hint: 'make them the same, or undo all but one',
    });
  if (edited[0] && edited[0].path === sourceFolder(placements.scope, entry))
    throw new SkillmoatError('unpatchable', `${edited[0].path} is the source of ${name}`, {
      hint: 'pin it as it is now with `skillmoat update`, or remove it from the lock and add it with --link',
    });
  if (edited[0] && isPinned(entry)) await assertCurrent(context, placements, name, entry, edited[0].path);
  return edited[0]?.path;
}

/** After a `git pull`, a copy of the earlier version would be recorded as undoing the newer. A committed one has moved too. */
async function assertCurrent({ env }: Context, { scope }: Placements, name: string, entry: PinnedEntry, cwd: string) {
  const held = readReceipts(scope).get(name)?.entry;
  if (!held || held.digest === entry.digest) return;
  const manifest = entry.wholePlugin ? pluginManifestPath : manifestName;
  const tracked = await tryGit(['ls-files', '--error-unmatch', '--', manifest], {
    cwd,
    env,
    timeoutMs: localTimeoutMs,
  });
  if (tracked.code === 0) return;
  throw new SkillmoatError('unpatchable', `the lock has another version of ${name} than was installed here`, {
    hint: 'run `skillmoat install` first; with --discard it keeps your edits in a backup',
  });
}

function editedPlaces(placements: Placements, name: string, entry: PinnedEntry): Placement[] {
  const statuses = placementStatuses(entry, placements.of(name, entry));
  const modified = statuses.filter(({ status }) => status === 'modified');
  const mustRewrite = modified.length === 0 && patchOf(entry) && patchProblem(placements.scope, name, entry);
  return mustRewrite
    ? statuses.filter(({ status, link, isReduced }) => status === 'ok' && !link && !isReduced)
    : modified;
}

function peersPlaces(placements: Placements, name: string, entry: LockEntry): Placement[] {
  const copies = findOnDisk(placements, name).filter(({ isLink }) => !isLink);
  return copies.filter(({ path }) => !matchesPeerHash(path, entry));
}
