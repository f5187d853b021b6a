import { rank, tally, type Hit } from './rank.ts';
import { readQuery, type IndexedTerms } from './read-query.ts';
import { searchTermsOf, type Searchable, type Terms } from './terms.ts';

/**
 * Searches a list that is small enough to read whole each time, as a machine's skills are.
 *
 * @example searcherOf(skills, (skill) => skill)('merge pdfs')[0].item
 */
export function searcherOf<Item>(
  items: readonly Item[],
  textOf: (item: Item) => Searchable,
): (text: string, wordLimit?: number) => Hit<Item>[] {
  const candidates = items.map((item): [Item, Terms] => [item, searchTermsOf(textOf(item))]);
  const holders = tally(candidates.flatMap(([, { name, description }]) => [...new Set([...name, ...description])]));
  const entries = [...holders];
  const vocabulary: IndexedTerms = {
    items: items.length,
    descriptionTerms: candidates.reduce((sum, [, { description }]) => sum + description.length, 0),
    holders: (term) => holders.get(term) ?? 0,
    startingWith: (start, shortest, longest) =>
      entries.filter(([term]) => term.startsWith(start) && term.length >= shortest && term.length <= longest),
  };
  return (text, wordLimit) => rank(readQuery(text, vocabulary, wordLimit), candidates);
}
