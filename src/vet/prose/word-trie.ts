import { accent, foldLetter, separator, space } from './fold-letter.ts';
import * as vocabularies from './vocabularies/registry.ts';
import type { Concept, Vocabulary } from './vocabulary.ts';

interface Meaning {
  language: Vocabulary;
  concept: Concept;
}

/** A phrase on its way down the trie. `at` is its next character. */
interface Phrase {
  text: string;
  at: number;
  meaning: Meaning;
}

/** What `nextNode` takes for the `*` of a phrase. */
export const anyEnding = 4;
const conceptBits = new Map(Object.keys(vocabularies.english.words).map((concept, index) => [concept, 1 << index]));

/*
 * One trie holds every vocabulary, so that one pass over a text serves all languages. It grows only where a text leads.
 * A node is a number, and 0 is none. Its row of `links` fits one cache line, which is what makes the pass quick.
 */
const [root, mostNodes, rowLength] = [1, 0x10000, 32];
/** A row has the columns 0 to 4 for what is no letter, and then a to z. */
const [isGrownColumn, hasMeaningColumn, letterA, letterZ, columnOfA] = [0, accent, 0x61, 0x7a, 5];
const links = new Uint16Array(mostNodes * rowLength);
const otherLinks = new Map<number, number>();
const waiting: Phrase[][] = [];
const meanings = new Map<number, Meaning[]>();
const bits = new Int32Array(mostNodes);

export const bitOf = (concept: Concept): number => conceptBits.get(concept) ?? 0;
export const endsPhrase = (node: number): boolean => links[node * rowLength + hasMeaningColumn] === 1;
export const meaningsAt = (node: number): Meaning[] => meanings.get(node)!;
/** The concepts of its meanings. */
export const bitsAt = (node: number): number => bits[node]!;

export function rootNode(): number {
  if (waiting.length > 0) return root;
  const phrases: Phrase[] = [];
  for (const language of Object.values(vocabularies))
    for (const [concept, list] of Object.entries(language.words) as [Concept, string][]) {
      const meaning = { language, concept };
      for (const text of list.split(/,\s+/)) phrases.push({ text, at: 0, meaning });
    }
  waiting.push([], phrases);
  grow(root);
  return root;
}

/** Where a folded letter leads. */
export function nextNode(node: number, letter: number): number {
  const child = linkOf(node, letter);
  if (child !== 0 && links[child * rowLength + isGrownColumn] === 0) grow(child);
  return child;
}

function columnOf(letter: number): number {
  if (letter >= letterA && letter <= letterZ) return letter - letterA + columnOfA;
  return letter === space || letter === separator || letter === anyEnding ? letter : -1;
}

function linkOf(node: number, letter: number): number {
  const column = columnOf(letter);
  return column < 0 ? (otherLinks.get(letter * mostNodes + node) ?? 0) : links[node * rowLength + column]!;
}

/** Hands each waiting phrase down by one letter. */
function grow(node: number): void {
  for (const phrase of waiting[node]!.splice(0)) {
    const { text, meaning } = phrase;
    while (phrase.at < text.length && foldLetter(text.charCodeAt(phrase.at)) === accent) phrase.at++;
    if (phrase.at === text.length) {
      meanings.set(node, [...(meanings.get(node) ?? []), meaning]);
      bits[node]! |= bitOf(meaning.concept);
      links[node * rowLength + hasMeaningColumn] = 1;
    } else {
      const letter = text[phrase.at] === '*' ? anyEnding : foldLetter(text.charCodeAt(phrase.at));
      phrase.at++;
      waiting[linkOf(node, letter) || addChild(node, letter)]!.push(phrase);
    }
  }
  links[node * rowLength + isGrownColumn] = 1;
}

function addChild(node: number, letter: number): number {
  const [child, column] = [waiting.push([]) - 1, columnOf(letter)];
  if (child >= mostNodes) throw new Error('the vocabularies have outgrown their trie');
  if (column < 0) otherLinks.set(letter * mostNodes + node, child);
  else links[node * rowLength + column] = child;
  return child;
}
