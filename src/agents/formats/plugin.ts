import { resolve } from 'node:path';
import { isInside, readText, realPath } from '../../files/read.ts';
import { parseStrictly, stringOf } from '../../text/record.ts';
import { hasManifest, targetOf } from '../candidates.ts';
import type { Root } from '../loader.ts';

/** A plugin's manifest, as Claude Code began it and other agents read it too. */
export function pluginManifest(
  path: string,
  folder = '.claude-plugin',
): { name?: string; skills: unknown } | undefined {
  const file = `${path}/${folder}/plugin.json`;
  if (!targetOf(file)?.isFile()) return undefined;
  const { name, skills } = readJsonObject(file);
  return { name: stringOf(name), skills };
}

export function pluginRoots(base: string, plugin: string, folders: unknown[]): Root[] {
  return folders
    .flatMap((folder) => (typeof folder === 'string' ? [resolve(base, folder)] : []))
    .filter((path) => isInside(realPath(base), realPath(path)))
    .map((path) => ({ path, origin: 'plugin', plugin, single: hasManifest(path) }));
}

export const readJsonObject = (path: string) => parseStrictly(readText(path)) ?? {};
