import type { CatalogSkill } from '../../catalog/catalog.ts';
import { searchCatalog } from '../../catalog/search.ts';

const mostOffers = 3;
const mostTaskWords = 500;
/** Words that many tasks and descriptions share, whatever they are about. */
const vagueWords =
  /\b(?:ask(?:ed|s)?|check|every|get|give|help|like|look|make|new|not?|one|only|other|over|see|skill|such|tell|through|us(?:ed?|er|ing)|without)\b/gi;

/** The few skills that a task seems to be about, best first: its words are in the name, or several are in the description. */
export function relevantSkills(skills: readonly CatalogSkill[], task: string): CatalogSkill[] {
  return searchCatalog(skills, task.replace(vagueWords, ' '), mostTaskWords)
    .filter(({ exactWords, isNamed }) => exactWords > 1 || isNamed)
    .slice(0, mostOffers)
    .map(({ item }) => item);
}
