import type { Query } from './read-query.ts';
import type { Terms } from './terms.ts';

export interface Hit<Item> {
  item: Item;
  score: number;
  /** How many of the typed words it holds as they are, in any form, and whether its name holds one. */
  exactWords: number;
  isNamed: boolean;
}

/** BM25's constants: how soon repeats of a term stop counting, and how much a long description is marked down. */
const saturation = 1.2;
const lengthEffect = 0.5;
/** A term of the name counts as this many of the description. */
const nameWeight = 3;
/** Added to a term's worth when it is the whole name, and in part when it is a part. */
const nameShare = 0.6;
const wholeNameFactor = 2;
/** A hit with less than this share of the best score only brushes the search, and is left out. */
const leastShare = 0.2;

/** The one ranking of the team directory, MCP, pickers and runs: best first, and equals in their given order. */
export function rank<Item>(query: Query, candidates: Iterable<[Item, Terms]>): Hit<Item>[] {
  const hits: Hit<Item>[] = [];
  for (const [item, terms] of candidates) {
    const hit = { item, ...scoreOf(query, terms) };
    if (hit.score > 0) hits.push(hit);
  }
  hits.sort((a, b) => b.score - a.score);
  return hits.filter(({ score }) => score >= hits[0]!.score * leastShare);
}

function scoreOf({ words, phrase, meanLength }: Query, { name, description }: Terms): Omit<Hit<never>, 'item'> {
  const lengthFactor = 1 - lengthEffect + (lengthEffect * description.length) / meanLength;
  const [inName, inDescription] = [tally(name), tally(description)];
  let [score, exactWords, isNamed] = [0, 0, false];
  for (const readings of words) {
    let best = 0;
    for (const { term, worth, isExact } of readings) {
      const named = inName.has(term) ? 1 : 0;
      const count = named * nameWeight + (inDescription.get(term) ?? 0) / lengthFactor;
      if (count === 0) continue;
      const share = (count * (saturation + 1)) / (count + saturation) + (named * nameShare) / inName.size;
      best = Math.max(best, worth * share);
      if (isExact) [exactWords, isNamed] = [exactWords + 1, isNamed || named === 1];
    }
    score += best;
  }
  return { score: name.join(' ') === phrase ? score * wholeNameFactor : score, exactWords, isNamed };
}

export function tally(terms: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
