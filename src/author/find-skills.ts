import { statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { SkillmoatError, unless, usageError } from '../error.ts';
import { readFolder, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { isManifestName } from '../skill/manifest/manifest.ts';
import { byteOrder } from '../text/order.ts';
import { listSome } from '../text/wording.ts';

const foreign = new Set(['.git', 'node_modules', '__pycache__', '.venv']);

export interface SearchOptions {
  /** Also look inside skills for further ones. */
  fullDepth?: boolean;
  /** Folders below a path that are not looked into. */
  skip?: (folder: string) => boolean;
}

/** The skill folders that these paths name or hold, each once. A path that yields none is an error. */
export function findSkillFolders(context: Context, paths: readonly string[], options: SearchOptions = {}): string[] {
  const found = new Map<string, string>();
  for (const path of paths.length > 0 ? paths : ['.']) {
    const start = startOf(context, path);
    const folders = skillsBelow(start, options);
    if (folders.length === 0) {
      throw new SkillmoatError('no_skills', `there is no SKILL.md in or below ${path}`, {
        hint: 'start one with `skillmoat init NAME`',
      });
    }
    for (const folder of folders) if (!found.has(realPath(folder))) found.set(realPath(folder), folder);
  }
  return [...found.values()];
}

/** The one skill that a path names or holds. */
export function onlySkill(context: Context, path = '.'): string {
  const folders = findSkillFolders(context, [path]);
  if (folders.length === 1) return folders[0]!;
  const names = folders.map((folder) => relative(context.cwd, folder));
  throw usageError(`${path} holds several skills: ${listSome(names)}`, 'name the folder of the one to publish');
}

function startOf(context: Context, path: string): string {
  const absolute = resolve(context.cwd, path);
  const stats = unless(['ENOENT', 'ENOTDIR'], () => statSync(absolute));
  if (!stats) throw new SkillmoatError('path_not_found', `${path} does not exist`);
  if (stats.isDirectory()) return absolute;
  if (isManifestName(basename(absolute))) return dirname(absolute);
  throw new SkillmoatError('not_a_folder', `${path} is not a folder or a SKILL.md`);
}

function skillsBelow(folder: string, options: SearchOptions, linked = false): string[] {
  const entries = (unless(['ELOOP'], () => readFolder(folder)) ?? []).sort((a, b) => byteOrder(a.name, b.name));
  const own = entries.some((entry) => isManifestName(entry.name) && !entry.isDirectory()) ? [folder] : [];
  // A link counts if it leads straight to a skill. Searching on through one could never end.
  if (linked || (own.length > 0 && !options.fullDepth)) return own;
  const below = entries
    .filter((entry) => (entry.isDirectory() || entry.isSymbolicLink()) && !foreign.has(entry.name))
    .filter((entry) => !options.skip?.(join(folder, entry.name)))
    .flatMap((entry) => skillsBelow(join(folder, entry.name), options, entry.isSymbolicLink()));
  return [...own, ...below];
}
