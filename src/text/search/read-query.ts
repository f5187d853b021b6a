import { editDistance } from '../edit-distance.ts';
import { searchSynonymsOf } from './synonyms.ts';
import { allWordsOf, isFiller, isUnspaced, stemOf, termsOfWord, wordsOf } from './terms.ts';

/** The terms of everything that is searched. */
export interface IndexedTerms {
  /** How many items there are, and how many terms their descriptions have together. */
  items: number;
  descriptionTerms: number;
  /** How many items hold this term. */
  holders(term: string): number;
  /** The terms with this start, from `shortest` to `longest` letters long, each with its holders. */
  startingWith(start: string, shortest: number, longest: number): [term: string, holders: number][];
}

/** One term that a typed word may stand for. */
export interface Reading {
  term: string;
  holders: number;
  /** What a match is worth: more for a rare term, and less for a guess. */
  worth: number;
  /** From 0 to 1: how likely it is what was meant. */
  belief: number;
  isExact: boolean;
}

export interface Query {
  /** The readings of each typed word. An item scores by the best one that it holds. */
  words: Reading[][];
  /** The typed terms in order, to tell an item whose name is just these. */
  phrase: string;
  meanLength: number;
}

/** How far each kind of reading is believed. */
const belief = {
  exact: 1,
  joined: 1,
  doer: 0.85,
  typo: 0.8,
  completion: 0.8,
  initials: 0.6,
  synonym: 0.6,
  longer: 0.4,
  shorter: 0.4,
  ideograph: 0.3,
};
const mostWords = 32;
/** Of one kind, for one word. The commonest are kept. */
const mostGuesses = 12;
const mostTypos = 4;
const shortestRoot = 4;
const longestTerm = 64;

/** Works out what each word of a search may mean among the terms that exist. */
export function readQuery(text: string, vocabulary: IndexedTerms, wordLimit = mostWords): Query {
  const typed = wordsOf(text).slice(0, wordLimit);
  const words = new Map<string, Reading[]>();
  const initials = initialsIn(allWordsOf(text).slice(0, 2 * wordLimit));
  let typos = 0;
  typed.forEach((word, at) => {
    if (isUnspaced(word)) {
      for (const term of termsOfWord(word).slice(0, 2 * wordLimit)) {
        const isPart = term.length === 1 && word.length > 1;
        words.set(term, weigh(vocabulary, term, [[isPart ? belief.ideograph : belief.exact, [term]]]));
      }
      return;
    }
    const stem = stemOf(word);
    const isKnown = vocabulary.holders(stem) > 0;
    const longer = word.length > 2 || !isKnown ? commonest(vocabulary.startingWith(word, 0, longestTerm)) : [];
    const mayBeTypo = !isKnown && longer.length === 0 && typos++ < mostTypos;
    const guesses: Guesses = [
      [belief.exact, [stem]],
      [belief.joined, [stemOf(`${typed[at - 1] ?? ''}${word}`), stemOf(`${word}${typed[at + 1] ?? ''}`)]],
      [belief.doer, doersOf(word, stem)],
      [belief.typo, mayBeTypo ? nearTerms(word, stem, vocabulary) : []],
      [isKnown ? belief.longer : belief.completion, longer],
      [belief.initials, initials.get(word) ?? []],
      [belief.synonym, searchSynonymsOf(stem)],
      [belief.shorter, rootsOf(word, isKnown ? stem.length - 2 : 0)],
    ];
    words.set(stem, weigh(vocabulary, stem, guesses));
  });
  return {
    words: [...words.values()].filter((readings) => readings.length > 0),
    phrase: typed.flatMap(termsOfWord).join(' '),
    meanLength: vocabulary.descriptionTerms / vocabulary.items || 1,
  };
}

type Guesses = [belief: number, terms: string[]][];

/** A guess is never rarer, and so worth more, than the word that was typed. The first guess at a term counts. */
function weigh(vocabulary: IndexedTerms, exact: string, guesses: Guesses): Reading[] {
  const readings = new Map<string, Reading>();
  const least = vocabulary.holders(exact);
  for (const [believed, terms] of guesses) {
    for (const term of terms) {
      const holders = readings.has(term) ? 0 : vocabulary.holders(term);
      if (holders === 0) continue;
      const counted = Math.max(holders, least);
      const rarity = Math.log(1 + (vocabulary.items - counted + 0.5) / (counted + 0.5));
      readings.set(term, { term, holders, worth: believed * rarity, belief: believed, isExact: term === exact });
    }
  }
  return [...readings.values()];
}

/** The initials of each two or three words in a row, by their first and last word: `pr` for `pull request`. */
function initialsIn(words: string[]): Map<string, string[]> {
  const initials = new Map<string, string[]>();
  for (const length of [2, 3]) {
    for (let at = 0; at + length <= words.length; at++) {
      const run = words.slice(at, at + length);
      const ends = [run[0]!, run.at(-1)!];
      if (ends.some(isFiller)) continue;
      for (const word of ends) initials.set(word, [...(initials.get(word) ?? []), run.map((each) => each[0]).join('')]);
    }
  }
  return initials;
}

/** Skills are often named for who does the thing: `write` finds `writer`, and `checker` finds `check`. */
function doersOf(word: string, stem: string): string[] {
  const verb = /^(.{3,}?)(?:er|or)s?$/.exec(word)?.[1];
  if (verb) return [verb, `${verb}e`].map(stemOf);
  const root = stem.replace(/e$/, '');
  return [`${root}er`, `${root}or`, `${root}${root.at(-1)}er`].map(stemOf);
}

/** The starts of a word, for one that was typed past its stem (`presentat`) or is a compound. */
function rootsOf(word: string, shortest: number): string[] {
  const roots = [];
  const least = Math.max(shortest, shortestRoot, word.length / 2);
  for (let length = Math.min(word.length, longestTerm); length >= least; length--) roots.push(word.slice(0, length));
  return roots;
}

/** A mistyped word keeps its first letter. A slip in its ending defeats the stemmer, so its start is compared too. */
function nearTerms(word: string, stem: string, vocabulary: IndexedTerms): string[] {
  if (word.length < shortestRoot || word.length > longestTerm) return [];
  const slips = word.length < 8 ? 1 : 2;
  const shortest = Math.max(shortestRoot - 1, Math.min(stem.length - slips, word.length - 4));
  const near = vocabulary.startingWith(word.slice(0, 1), shortest, word.length + slips).filter(([term]) => {
    if (Math.abs(term.length - stem.length) <= slips && editDistance(stem, term, slips) <= slips) return true;
    return term.length > shortestRoot && editDistance(word.slice(0, term.length), term, 1) <= 1;
  });
  return commonest(near);
}

function commonest(terms: [string, number][]): string[] {
  return terms
    .sort(([a, aHolders], [b, bHolders]) => bHolders - aHolders || (a < b ? -1 : 1))
    .slice(0, mostGuesses)
    .map(([term]) => term);
}
