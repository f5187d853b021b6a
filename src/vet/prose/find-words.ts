import * as vocabularies from './vocabularies/registry.ts';
import type { Concept, Vocabulary } from './vocabulary.ts';

/** A node of the trie that holds every vocabulary, so that one pass over a text serves all languages. */
export interface TrieNode {
  next?: Map<number, TrieNode>;
  /** Where `*` leads. */
  anyEnding?: TrieNode;
  meanings?: { language: Vocabulary; concept: Concept }[];
  /** The concepts of `meanings`, as bits. */
  bits: number;
}

type OnWord = (entry: TrieNode, start: number, end: number) => void;

/** What `fold` gives for characters that are no letter. */
const separator = 1;
const space = 2;
const accent = 3;
const spaceLike = /[\s*'’-]/;
const accentLike = /[\p{Mn}\u0640\u200c]/u;
/** In these scripts a combining mark is a vowel. The dot below a Devanagari letter is optional. */
const vowelSign = /[\u0900-\u093b\u093d-\u0e7f]/;
const plainTwins: Record<string, string> = { ı: 'i', ł: 'l', đ: 'd', ς: 'σ', ى: 'ي', ی: 'ي', ک: 'ك' };
/** Arabic and Hebrew write "and", "the" and some prepositions as the first letters of the next word. */
const prefixLetters = new Set(Array.from('وفبلكاוהבלמשכ', (letter) => letter.charCodeAt(0)));
const maxPrefixLetters = 3;

const folded = new Uint16Array(0x10000);
const bits = new Map(Object.keys(vocabularies.english.words).map((concept, index) => [concept, 1 << index]));
let root: TrieNode | undefined;

export const bitOf = (concept: Concept): number => bits.get(concept) ?? 0;

/** Calls `found` with each word or phrase of any vocabulary between two positions, in order of their starts. */
export function findWords(text: string, from: number, to: number, found: OnWord): void {
  const trie = (root ??= buildTrie());
  for (let index = from, prefixes = 0; index < to;) {
    const letter = fold(text.charCodeAt(index++));
    if (letter <= accent) {
      if (letter !== accent) prefixes = 0;
      continue;
    }
    follow(trie, text, index - 1, index - 1, to, found);
    if (letter > 0x7f && (isUnspaced(letter) || (prefixLetters.has(letter) && ++prefixes <= maxPrefixLetters)))
      continue;
    index = endOfWord(text, index, to);
  }
}

function follow(first: TrieNode, text: string, start: number, position: number, to: number, found: OnWord): void {
  for (let entry: TrieNode | undefined = first, index = position, last = 0; entry !== undefined; index++) {
    const letter = index < to ? fold(text.charCodeAt(index)) : separator;
    if (letter === accent || (letter === space && last === space)) continue;
    if (entry.meanings && (letter <= space || isUnspaced(last) || isUnspaced(letter))) found(entry, start, index);
    if (entry.anyEnding) follow(entry.anyEnding, text, start, endOfWord(text, index, to), to, found);
    entry = entry.next?.get((last = letter));
  }
}

function endOfWord(text: string, from: number, to: number): number {
  for (let index = from; index < to; index++) {
    const code = text.charCodeAt(index);
    if (code >= 0x61 && code <= 0x7a) continue;
    if (code === 0x20 || fold(code) <= space || isUnspaced(code)) return index;
  }
  return to;
}

/** Thai, and the scripts of East Asia. */
function isUnspaced(letter: number): boolean {
  return letter >= 0x0e00 && (letter >= 0x3040 || letter < 0x0e80);
}

/** A character in lower case and without its accent. */
function fold(code: number): number {
  return folded[code] || (folded[code] = foldCharacter(String.fromCharCode(code)));
}

function foldCharacter(character: string): number {
  if (spaceLike.test(character)) return space;
  if (accentLike.test(character) && !vowelSign.test(character)) return accent;
  if (!/[\p{L}\p{M}\d]/u.test(character)) return separator;
  const lower = isUnspaced(character.charCodeAt(0)) ? character : character.toLowerCase().normalize('NFD')[0]!;
  return (plainTwins[lower] ?? lower).charCodeAt(0);
}

function buildTrie(): TrieNode {
  const blank = (): TrieNode => ({ next: undefined, anyEnding: undefined, meanings: undefined, bits: 0 });
  const trie = blank();
  for (const language of Object.values(vocabularies))
    for (const [concept, list] of Object.entries(language.words) as [Concept, string][])
      for (const phrase of list.split(/,\s+/)) {
        let entry = trie;
        for (const character of phrase) {
          const letter = fold(character.charCodeAt(0));
          if (character === '*') entry = entry.anyEnding ??= blank();
          else if (letter !== accent) {
            const next = (entry.next ??= new Map<number, TrieNode>());
            next.set(letter, (entry = next.get(letter) ?? blank()));
          }
        }
        (entry.meanings ??= []).push({ language, concept });
        entry.bits |= bitOf(concept);
      }
  return trie;
}
