import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../../error.ts';
import { readFolder, realPath, statOf } from '../../files/read.ts';
import type { Mount } from '../../guard/sandbox/bubblewrap.ts';
import type { Context } from '../../settings/context.ts';
import type { RunFiles } from '../store.ts';

const places = ['home', 'tmp', 'TMPDIR'] as const;

/** Settings, caches and Go's downloads. */
const toolsOwnEntry = /^\.|^go$/;

const storeOf = (files: RunFiles, place: string) => join(files.scratch, 'outside', place);

/** Puts the run's own home and temp folders on disk, so that what it writes there outlasts the agent. */
export function storingStrayFiles({ env, home }: Context, files: RunFiles, mounts: Mount[]): Mount[] {
  const paths = { home, tmp: '/tmp', TMPDIR: env.TMPDIR || '/tmp' };
  return mounts.flatMap((mount): Mount[] => {
    const place = mount.as === 'hidden' && places.find((name) => realPath(paths[name]) === mount.path);
    if (!place) return [mount];
    const store = storeOf(files, place);
    mkdirSync(store, { recursive: true, mode: 0o700 });
    // Codex's sandbox covers a folder of its own in /tmp by each of its paths, and fails if one is missing.
    return [
      { path: mount.path, as: 'hidden', store },
      { path: store, as: 'write' },
    ];
  });
}

/** What a run made outside its worktree that someone may look for: in the home folder, or named by its report. */
export function strayFiles(files: RunFiles, report: string): { path: string; from: string }[] {
  return places.flatMap((place) =>
    readFolder(storeOf(files, place))
      .filter(({ name }) => report.includes(`/${name}`) || (place === 'home' && !toolsOwnEntry.test(name)))
      .map(({ name }) => ({ path: join(place, name), from: join(storeOf(files, place), name) }))
      .filter(({ from }) => hasContent(from)),
  );
}

/** Mount points leave only links, and empty files and folders. */
function hasContent(path: string): boolean {
  const look = () => {
    const stats = statOf(path);
    if (stats?.isDirectory()) return readFolder(path).some(({ name }) => hasContent(join(path, name)));
    return Boolean(stats?.isFile() && stats.size > 0);
  };
  return unless(['EACCES', 'ENAMETOOLONG'], look) ?? true;
}
