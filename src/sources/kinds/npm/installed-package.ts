import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SkillmoatError, usageError } from '../../../error.ts';
import { readFolder, readText, realPath } from '../../../files/read.ts';
import type { Context } from '../../../settings/context.ts';
import { parseSettings } from '../../../settings/settings-file.ts';
import { isManifestName } from '../../../skill/manifest/manifest.ts';
import { treeWithout } from '../../../skill/tree/filtered-tree.ts';
import { folderTree } from '../../../skill/tree/folder-tree.ts';
import { isWithin } from '../../../skill/tree/tree.ts';
import { stringOf } from '../../../text/record.ts';
import type { OpenSource } from '../../source.ts';
import { treeSource, type TreeSourceOptions } from '../../tree-source.ts';

/** A package on disk: the project, one of its workspaces, or one in `node_modules`. */
export interface Package {
  /** The name that it is depended on by; `.` for the project. */
  name: string;
  folder: string;
  manifest: Record<string, unknown>;
}

export function readPackage(name: string, folder: string): Package | undefined {
  const path = join(folder, 'package.json');
  const text = readText(path);
  if (text?.trim() === '') throw new SkillmoatError('invalid_settings', `${path} is empty`);
  return text === undefined ? undefined : { name, folder: realPath(folder), manifest: parseSettings(path, text) };
}

/** The package that code in a folder gets by this name. */
export function findInstalled(from: string, name: string): Package | undefined {
  if (!isPackageName(name)) return undefined;
  return (
    readPackage(name, join(from, 'node_modules', name)) ??
    (dirname(from) === from ? undefined : findInstalled(dirname(from), name))
  );
}

const containers = ['skills', 'dist/skills'];

/** The skills that a package ships: itself if it has a SKILL.md, else those in `skills` and `dist/skills`. */
export function openInstalled(context: Context, { name, folder, manifest }: Package, via?: string): OpenSource {
  const isSkill = readFolder(folder).some((entry) => isManifestName(entry.name));
  const present = containers.filter((container) => existsSync(join(folder, container)));
  const whole = treeWithout(folderTree(folder), ({ path }) => path === 'node_modules');
  const searched = treeWithout(
    whole,
    ({ path }) => !isSkill && !present.some((place) => isWithin(place, path) || isWithin(path, place)),
  );
  const version = stringOf(manifest.version);
  const options: TreeSourceOptions = {
    origin: { source: name, sourceType: 'node_modules', ...(version && { version }), ...(via && { via }) },
    rootName: name.split('/').at(-1)!,
    warn: (message) => context.warn(`${name}: ${message}`),
  };
  const shipped = isSkill ? /^$/ : /^(dist\/)?skills\/[^/]+$/;
  return {
    // A skill may need files from anywhere in its package.
    ...treeSource(whole, options),
    discover: async () =>
      (await treeSource(searched, options).discover())
        .filter(({ path }) => shipped.test(path))
        .map((offer) => ({ ...offer, deep: false }))
        .sort((a, b) => a.rank - b.rank),
  };
}

/** Such a name is also safe as a path below `node_modules`. */
function isPackageName(name: string): boolean {
  return /^(@\w[\w.~-]*\/)?[\w-][\w.~-]*$/.test(name);
}

/** @example parsePackage('@acme/kit@^2') // { name: '@acme/kit', wanted: '^2' } */
export function parsePackage(spelling: string): { name: string; wanted?: string } {
  const [, name = '', wanted] = /^(@?[^@]*)(?:@(.*))?$/s.exec(spelling) ?? [];
  if (!isPackageName(name))
    throw usageError(`"${spelling}" is not an npm package`, 'write npm:NAME or npm:NAME@VERSION');
  return wanted ? { name, wanted } : { name };
}
