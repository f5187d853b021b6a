import { posix } from 'node:path';
import { trackedFiles } from '../git/tracked-files.ts';
import type { FileHash } from '../skill/digest.ts';
import { fingerprintOf, hashInstalled, listInstalled, type InstalledFile } from './installed-files.ts';

/** The folders that a package manager fills, each with the files that show it to be the skill's own. */
const packageFolders = [
  { folder: /^(.*?\/)??node_modules(?=\/)/, manifests: ['package.json'] },
  {
    folder: /^(.*?\/)??\.?venv(?=\/)/,
    manifests: ['requirements.txt', 'pyproject.toml', '.venv/pyvenv.cfg', 'venv/pyvenv.cfg'],
  },
];
const lockFiles = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'uv.lock'];

/** What a copy amounts to. */
export interface CopyContent {
  fingerprint: string;
  /** The paths that installing the skill's packages left in it, and that the fingerprint leaves out. */
  packages: string[];
}

/**
 * Packages that were installed for a skill's own manifest are no edit. They are left out only if the rest is a version
 * that `isKnown`, so packages that a skill ships are compared like any file.
 */
export function readCopy(
  folder: string,
  isKnown: (fingerprint: string) => boolean,
  files = listInstalled(folder),
): CopyContent {
  const folders = packageFoldersIn(folder, files);
  if (folders.length === 0) return { fingerprint: fingerprintOf(hashInstalled(folder, files)), packages: [] };
  const isPackage = ({ path }: { path: string }) => folders.some((each) => path.startsWith(`${each}/`));
  const own = hashInstalled(
    folder,
    files.filter((file) => !isPackage(file)),
  );
  const beside = lockFilesBeside(folders);
  const written = own.map(({ path }) => path).filter((path) => beside.includes(path));
  // The skill may ship any of these lock files itself.
  for (const locks of [[], ...written.map((path) => [path]), written]) {
    const fingerprint = fingerprintOf(own.filter(({ path }: FileHash) => !locks.includes(path)));
    if (isKnown(fingerprint)) return { fingerprint, packages: [...folders, ...locks] };
  }
  return { fingerprint: fingerprintOf([...own, ...hashInstalled(folder, files.filter(isPackage))]), packages: [] };
}

/** Where a package manager that filled these folders may have written its lock file. */
export function lockFilesBeside(folders: readonly string[]): string[] {
  return folders.flatMap((folder) => lockFiles.map((name) => posix.join(posix.dirname(folder), name)));
}

/** Packages that git tracks came with the repository, not from a package manager on this machine. */
export function packageFoldersIn(folder: string, files: readonly InstalledFile[] = listInstalled(folder)): string[] {
  const paths = new Set(files.map(({ path }) => path));
  const found = new Set<string>();
  for (const path of paths)
    for (const { folder: pattern, manifests } of packageFolders) {
      const [place, parent = ''] = pattern.exec(path) ?? [];
      if (place && manifests.some((manifest) => paths.has(parent + manifest))) found.add(place);
    }
  return [...found].filter((place) => trackedFiles(folder, place).size === 0);
}
