import type { Query, Reading } from './read-query.ts';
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
const lengthEffect = 0.75;
/** A term of the name counts as this many of the description. */
const nameWeight = 2;
/** Added to a term's worth when it is the whole name, and in part when it is a part. */
const nameShare = 0.3;
/** A description starts with what the skill is for, so a term among the first so many counts once more. */
const leadingTerms = 12;
/** For a word that follows the one before it, as it was typed. */
const phraseFactor = 1.5;
const wholeNameFactor = 2;
/** A hit with less than this share of the best score only brushes the search, and is left out. */
const leastShare = 0.1;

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
  const worthOf = ({ term, worth }: Reading) => {
    const [named, repeats = 0] = [Number(inName.has(term)), inDescription.get(term)];
    const leads = repeats > 0 && description.indexOf(term) < leadingTerms;
    const count = named * nameWeight + repeats / lengthFactor + Number(leads);
    return worth * ((count * (saturation + 1)) / (count + saturation) + (named && nameShare / inName.size));
  };

  let [score, covered, exactWords, isNamed] = [0, 0, 0, false];
  let previous: Reading | undefined;
  for (const readings of words) {
    const held = readings.filter(({ term }) => inName.has(term) || inDescription.has(term));
    const [best] = held.sort((a, b) => worthOf(b) - worthOf(a));
    const follows = (terms: string[]) =>
      terms.some((term, at) => term === best!.term && terms[at - 1] === previous!.term);
    if (best) score += worthOf(best) * (previous && (follows(name) || follows(description)) ? phraseFactor : 1);
    covered += Math.max(0, ...held.map(({ belief }) => belief));
    const exact = held.find(({ isExact }) => isExact);
    if (exact) [exactWords, isNamed] = [exactWords + 1, isNamed || inName.has(exact.term)];
    previous = best;
  }
  // Holding more of the words counts for more than holding one of them often.
  score *= Math.sqrt(covered / words.length);
  return { score: name.join(' ') === phrase ? score * wholeNameFactor : score, exactWords, isNamed };
}

export function tally(terms: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
