import { existsSync, readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SkillmoatError, unless } from '../error.ts';
import { isInside, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { defaultLimits, limitMeter, type Limits } from '../skill/limits.ts';
import { isManifestName } from '../skill/manifest/manifest.ts';
import { pluginManifestPath } from '../skill/plugin.ts';
import { readBundle } from '../skill/tree/read-bundle.ts';
import { parentPath } from '../skill/tree/tree.ts';
import { byteOrder } from '../text/order.ts';
import { isFinders, isPythons, readInUse } from './read-in-use.ts';

/** A skill that has been found but not yet read. `read` throws if it cannot be. */
export interface ScanTarget {
  path: string;
  read(): Promise<Bundle>;
}

/** An archive may hold a whole repository of skills. */
const archiveLimits: Limits = { ...defaultLimits, files: 50_000 };

/** Every skill in a folder at any depth, in an archive, or around a SKILL.md, and each of the `installed` plugins there. */
export async function* targetsAt(
  context: Context,
  typed: string,
  limits: Limits,
  installed: readonly string[],
): AsyncGenerator<ScanTarget> {
  const path = resolve(context.cwd, typed);
  const stats = unless(['ENOENT', 'ENOTDIR', 'ELOOP'], () => statSync(path));
  const read = (folder: string) => readInUse(context, folder, limits, isFinders);
  if (stats?.isDirectory()) {
    const plugins = installed.filter((plugin) => isInside(realPath(path), realPath(plugin)));
    let isEmpty = plugins.length === 0;
    for (const plugin of plugins) yield { path: plugin, read: () => read(plugin) };
    for (const target of targetsBelow(path, read)) {
      isEmpty = false;
      yield target;
    }
    if (isEmpty && existsSync(join(path, pluginManifestPath))) yield { path, read: () => read(path) };
  } else if (stats?.isFile() && isManifestName(basename(path)))
    yield { path: dirname(path), read: () => read(dirname(path)) };
  else if (stats?.isFile()) yield* await targetsInArchive(path, stats.size, limits);
  else {
    throw new SkillmoatError('not_found', `there is no folder or archive ${typed}`, {
      hint: `for a remote source, run \`skillmoat inspect SOURCE\``,
    });
  }
}

/** Every skill that an agent on this machine would load here, once each, and the `installed` plugins. */
export async function* loadedTargets(
  context: Context,
  limits: Limits,
  installed: readonly string[],
): AsyncGenerator<ScanTarget> {
  const folders = new Map(installed.map((path) => [realPath(path), path]));
  for (const { skills, excluded } of await (await import('../catalog/catalog.ts')).everyCatalog(context)) {
    // A shadowed skill loads as soon as its rival goes.
    for (const skill of [...skills, ...excluded.filter(({ status }) => status === 'shadowed')])
      if (skill.origin !== 'bundled' && !folders.has(skill.realPath)) folders.set(skill.realPath, skill.path);
  }
  for (const path of [...folders.values()].sort(byteOrder))
    yield { path, read: () => readInUse(context, path, limits, (file) => isFinders(file) || isPythons(file)) };
}

/** `linked` counts the levels below a link. Agents follow a link to a skill or to a folder of skills, and no further. */
function* targetsBelow(
  folder: string,
  read: (folder: string) => Promise<Bundle>,
  inSkill = false,
  linked?: number,
): Generator<ScanTarget> {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => byteOrder(a.name, b.name));
  } catch (error) {
    if (!inSkill) yield { path: folder, read: () => Promise.reject(error) };
    return;
  }
  const isSkill = entries.some((entry) => !entry.isDirectory() && isManifestName(entry.name));
  if (isSkill) yield { path: folder, read: () => read(folder) };
  if (linked === 1 && !inSkill && !isSkill) return;
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.name === '.git') continue;
    if (entry.isDirectory()) yield* targetsBelow(path, read, inSkill || isSkill, linked === undefined ? linked : 1);
    // A skill's own links are findings, not places to look.
    else if (entry.isSymbolicLink() && !inSkill && !isSkill && leadsToOtherFolder(path))
      yield* targetsBelow(path, read, false, linked === undefined ? 0 : 1);
  }
}

function leadsToOtherFolder(link: string): boolean {
  const isFolder = unless(['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES'], () => statSync(link).isDirectory());
  return isFolder === true && !join(realPath(dirname(link)), '/').startsWith(join(realPath(link), '/'));
}

async function targetsInArchive(path: string, size: number, limits: Limits): Promise<ScanTarget[]> {
  const [{ readArchive }, { memoryTree }] = await Promise.all([
    import('../archive/read-archive.ts'),
    import('../skill/tree/memory-tree.ts'),
  ]);
  try {
    limitMeter({ ...archiveLimits, fileBytes: archiveLimits.totalBytes }, 'the scan')(basename(path), size);
    const entries = await readArchive(readFileSync(path), archiveLimits);
    const tree = memoryTree(entries);
    const folders = entries
      .filter((entry) => isManifestName(basename(entry.path)))
      .map((entry) => parentPath(entry.path));
    return [...new Set(folders)].sort(byteOrder).map((folder) => ({
      path: `${path}!/${folder}`,
      read: () => readBundle(tree, { path: folder, name: basename(folder), kind: 'folder' }, { limits }),
    }));
  } catch (error) {
    return [{ path: `${path}!/`, read: () => Promise.reject(error) }];
  }
}
