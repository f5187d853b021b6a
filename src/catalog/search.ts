import type { Hit } from '../text/search/rank.ts';
import { searcherOf } from '../text/search/searcher.ts';
import type { CatalogSkill } from './catalog.ts';

export function searchCatalog(skills: readonly CatalogSkill[], text: string, wordLimit?: number): Hit<CatalogSkill>[] {
  const search = searcherOf(skills, ({ name, description, manifest }) => ({
    name,
    description: `${description} ${manifest.whenToUse ?? ''}`,
  }));
  return search(text, wordLimit);
}
