import { dirname, relative } from 'node:path';
import { isInside, realPath, statOf } from '../../files/read.ts';
import { leadsTo, readLinks } from '../../project/links.ts';
import type { Placements } from '../../project/placements.ts';
import type { Swap } from '../transaction/transaction.ts';
import type { Candidate } from './candidate.ts';
import { assertOutsideSource, type Conflict } from './plan.ts';
import { linkedFolderOf } from './skills-to-link.ts';

/** Compares the links that a skill's agents need with the disk. Links from an earlier `add --link` are kept up too. */
export function planLinks(placements: Placements, candidate: Candidate) {
  const { scope } = placements;
  const { name, skill } = candidate;
  const folder = linkedFolderOf(scope, skill);
  const { agents } = candidate.targets(undefined);
  const earlier = readLinks(scope).get(name)?.paths ?? [];
  const places = placements.planned(name, { agents, mode: 'symlink' }).filter(({ isReduced }) => !isReduced);
  assertOutsideSource(name, folder, places);

  // A link of the user's own that leads there serves as well, and stays theirs.
  const wanted = [...new Set([...places.map(({ path }) => path), ...earlier])];
  const paths = wanted.filter((path) => realPath(path) !== folder || earlier.includes(path));
  const swaps = paths.flatMap((path): Swap[] => {
    if (leadsTo(path, folder)) return [];
    const link = isInside(scope.root, folder) ? relative(dirname(path), folder) : folder;
    const occupied = statOf(path) !== undefined;
    const put = { link, files: skill.bundle.files, fingerprint: '' };
    return [{ path, put, occupied, keep: occupied && !earlier.includes(path) }];
  });
  const conflicts = swaps.flatMap(({ path, keep }): Conflict[] => (keep ? [{ name, path, kind: 'hand-written' }] : []));
  return { name, folder, agents, paths, swaps, conflicts };
}
