import { basename } from 'node:path';
import type { CatalogSkill } from '../../catalog/catalog.ts';

/** Every name by which policy may bar a skill. */
export function namesOf({ name, aliases, realPath }: CatalogSkill): string[] {
  return [name, ...aliases, basename(realPath)];
}
