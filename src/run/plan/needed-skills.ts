import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CatalogSkill } from '../../catalog/catalog.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { referencesOf } from '../../skill/references/file-references.ts';
import type { Pins } from '../../trust/pins.ts';

const pathIntoSibling = /^\.\.\/([^/]+)\//;

/**
 * The skills that these need, directly or not: those that their lock entries list, and those that their texts call or
 * lead into. A run works on copies, so only with these beside them do their paths resolve.
 */
export async function neededSkills(
  skills: readonly CatalogSkill[],
  pins: Pins,
  find: (name: string) => Promise<CatalogSkill | undefined>,
): Promise<CatalogSkill[]> {
  const reached = new Map(skills.map((skill) => [skill.name, skill]));
  for (const { name, path, realPath, plugin } of reached.values()) {
    // A plugin's skill is used where it is.
    if (plugin) continue;
    const listed = pins.at(path, name)?.pin?.entry.needs;
    for (const word of namesNeeded(readFileSync(join(realPath, manifestName)), listed)) {
      const needed = await find(word);
      if (needed && !reached.has(needed.name)) reached.set(needed.name, needed);
    }
  }
  return [...reached.values()].filter((skill) => !skills.includes(skill));
}

/** The names that a lock entry or a review has `listed`, and those that a SKILL.md calls or leads into. */
export function namesNeeded(manifest: Uint8Array, listed: readonly string[] = []): Set<string> {
  const { names, paths } = referencesOf({ path: manifestName, bytes: manifest });
  return new Set([
    ...listed,
    ...names.flatMap((found) => (found.weight === 'mention' ? [] : found.name)),
    ...paths.flatMap((found) => pathIntoSibling.exec(posix.normalize(found.path))?.[1] ?? []),
  ]);
}
