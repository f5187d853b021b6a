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
    const { names, paths } = referencesOf({ path: manifestName, bytes: readFileSync(join(realPath, manifestName)) });
    const words = [
      ...(pins.at(path, name)?.pin?.entry.needs ?? []),
      ...names.flatMap((found) => (found.weight === 'mention' ? [] : found.name)),
      ...paths.flatMap((found) => pathIntoSibling.exec(posix.normalize(found.path))?.[1] ?? []),
    ];
    for (const word of new Set(words)) {
      const needed = await find(word);
      if (needed && !reached.has(needed.name)) reached.set(needed.name, needed);
    }
  }
  return [...reached.values()].filter((skill) => !skills.includes(skill));
}
