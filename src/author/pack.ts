import { rmSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { fitsPlainHeader, writeArchive } from '../archive/write-archive.ts';
import { SkillmoatError } from '../error.ts';
import { readBytes, readText, realPath } from '../files/read.ts';
import { removeDeadDrafts, writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';
import { parseSettings } from '../settings/settings-file.ts';
import { manifestName, parseManifest } from '../skill/manifest/manifest.ts';
import { isSlug } from '../skill/names.ts';
import {
  artifactDigest,
  createWellKnownIndex,
  parseWellKnownIndex,
  wellKnownFolder,
  type WellKnownEntry,
} from '../skill/well-known-index.ts';
import { ignoredPaths } from '../sources/kinds/folder/ignored-paths.ts';
import { groupBy } from '../text/order.ts';
import { listSome } from '../text/wording.ts';
import { findSkillFolders } from './find-skills.ts';
import { leftOutsideFinder } from './left-outside.ts';
import { prepareRelease, type PreparedRelease } from './prepare-release.ts';
import { readDraft } from './read-draft.ts';

export interface PackOptions {
  /** Skills, or folders that hold them. By default, the working folder. */
  paths?: readonly string[];
  /** The site's root folder, `dist` by default. */
  out?: string;
  fullDepth?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

export interface PackResult {
  /** Paths are relative to the working folder. */
  index: string;
  skills: { name: string; path: string; archive: string; bytes: number; files: number; digest: string }[];
  /** Skills of the earlier index that this one no longer lists. */
  removed: string[];
}

/** Installers overlook these, so they do not keep a skill out of an index. */
const tolerate = ['unknown-key', 'name-folder', 'metadata-type', 'description-length', 'compatibility-length'];

/**
 * Writes an archive of each skill and a well-known index of them. The same skills always give the same bytes.
 *
 * @example await pack(context, { paths: ['skills'], out: 'public' });
 */
export async function pack(context: Context, options: PackOptions = {}): Promise<PackResult> {
  const folder = resolve(context.cwd, options.out ?? 'dist', wellKnownFolder);
  const indexPath = join(folder, 'index.json');
  const earlier = earlierEntries(indexPath);

  const packed = [];
  for (const release of await chooseReleases(context, options, realPath(folder))) {
    const { name, description, bundle } = release;
    context.progress(`Packing ${name}`);
    const bytes = await writeArchive(bundle.files);
    const entry: WellKnownEntry = {
      name,
      type: 'archive',
      description,
      url: `${name}.tar.gz`,
      digest: artifactDigest(bytes),
    };
    packed.push({ release, bytes, entry });
  }
  const entries = packed.map(({ entry }) => entry);
  const names = new Set(entries.map(({ name }) => name));
  for (const { name, needs } of packed.map(({ release }) => release)) {
    const absent = needs.filter((needed) => !names.has(needed));
    if (absent.length > 0) context.warn(`${name} needs what is not packed with it: ${listSome(absent)}`);
  }
  const stale = earlier.filter(({ name }) => !names.has(name));

  if (!options.dryRun) {
    removeDeadDrafts(folder);
    for (const { entry, bytes } of packed) {
      context.progress(`Writing ${entry.url}`);
      writeAtomically(join(folder, entry.url), bytes, { durable: false });
    }

    for (const { name, digest } of stale) {
      const path = join(folder, `${name}.tar.gz`);
      if (artifactDigest(readBytes(path) ?? new Uint8Array()) === digest) rmSync(path);
    }
    // Last, since only the earlier index tells a second run which archives are withdrawn.
    writeAtomically(indexPath, `${JSON.stringify(createWellKnownIndex(entries), null, 2)}\n`, { durable: false });
  }
  return {
    index: relative(context.cwd, indexPath),
    skills: packed.map(({ release: { name, path, bundle }, entry: { url, digest }, bytes }) => {
      const archive = relative(context.cwd, join(folder, url));
      return { name, path, archive, bytes: bytes.length, files: bundle.files.length, digest };
    }),
    removed: stale.map(({ name }) => name),
  };
}

async function chooseReleases(context: Context, options: PackOptions, output: string): Promise<PreparedRelease[]> {
  const { paths = [], fullDepth, force } = options;
  const named = new Set(paths.map((path) => resolve(context.cwd, path)));
  const skip = (folder: string) => holdsInstalledSkills(folder) && !named.has(dirname(folder));
  const releases: PreparedRelease[] = [];
  const folders = findSkillFolders(context, paths, { fullDepth, skip });
  const [ignoredIn, leftOutside] = [ignoredPaths(context, folders), leftOutsideFinder(context)];
  for (const folder of folders) {
    if (!named.has(folder) && parseManifest(readText(join(folder, manifestName)) ?? '').internal) {
      context.warn(`${relative(context.cwd, folder) || '.'} is internal, so it is packed only if you name its folder`);
      continue;
    }
    const draft = await readDraft(context, folder, { output, ignoredIn });
    releases.push(checkFit(context, await prepareRelease(context, folder, { force, tolerate, draft, leftOutside })));
  }
  return [...groupBy(releases, ({ name }) => name).values()].map(([first, ...others]) => {
    const rival = others.find(({ bundle }) => bundle.digest !== first.bundle.digest);
    if (!rival) return first;
    throw new SkillmoatError('name_clash', `${first.path} and ${rival.path} are both named ${first.name}`, {
      hint: 'rename one, or name only the folders to pack',
    });
  });
}

/** A folder such as `.agents/skills` holds what a project has installed, which is not its own to hand out. */
function holdsInstalledSkills(folder: string): boolean {
  return basename(folder) === 'skills' && basename(dirname(folder)).startsWith('.');
}

function checkFit(context: Context, release: PreparedRelease): PreparedRelease {
  const { name, bundle } = release;
  if (!isSlug(name))
    throw new SkillmoatError('invalid_skill', `an index cannot list ${name}: its names hold only a-z, 0-9 and hyphens`);
  const long = bundle.files.find(({ path }) => !fitsPlainHeader(path));
  if (long) context.warn(`${name}: the \`skills\` CLI will cut the long path ${long.path} short`);
  if (bundle.files.length > 1000 || bundle.files.reduce((sum, { bytes }) => sum + bytes.length, 0) > 50 * 1024 ** 2)
    context.warn(`${name}: the \`skills\` CLI will not install an archive of over 1,000 files or 50 MB`);
  return release;
}

function earlierEntries(indexPath: string): WellKnownEntry[] {
  const index = parseWellKnownIndex(parseSettings(indexPath, readText(indexPath) ?? ''), indexPath);
  return index?.entries.filter((entry) => 'digest' in entry) ?? [];
}
