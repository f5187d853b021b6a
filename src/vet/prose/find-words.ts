import { accent, foldLetter, isUnspacedLetter, separator, space } from './fold-letter.ts';
import { anyEnding, endsPhrase, nextNode, rootNode } from './word-trie.ts';

type OnWord = (node: number, start: number, end: number) => void;

/** Arabic and Hebrew write "and", "the" and some prepositions as the first letters of the next word. */
const prefixLetters = new Set(Array.from('وفبلكاוהבלמשכ', (letter) => letter.charCodeAt(0)));
const maxPrefixLetters = 3;

/** No paragraph or sentence is longer. */
export const longestSearched = 6000;
/** The text being searched. V8 has so many kinds of string that reading one by the character is several times slower. */
const codes = new Uint16Array(longestSearched);
const bytesOfCodes = Buffer.from(codes.buffer);

/** Calls `found` with the trie's node for each word or phrase of any vocabulary in a short text, in order of their starts. */
export function findWords(text: string, found: OnWord): void {
  const root = rootNode();
  const to = bytesOfCodes.write(text, 'utf16le') / 2;
  for (let index = 0, prefixes = 0; index < to;) {
    const letter = foldLetter(codes[index++]!);
    if (letter <= accent) {
      if (letter !== accent) prefixes = 0;
      continue;
    }
    follow(nextNode(root, letter), letter, index - 1, index, to, found);
    if (letter > 0x7f && (isUnspacedLetter(letter) || (prefixLetters.has(letter) && ++prefixes <= maxPrefixLetters)))
      continue;
    index = endOfWord(index, to);
  }
}

/** Goes on from the node that `last` led to. */
function follow(node: number, last: number, start: number, index: number, to: number, found: OnWord) {
  for (; node !== 0; index++) {
    const letter = index < to ? foldLetter(codes[index]!) : separator;
    if (letter === accent || (letter === space && last === space)) continue;
    if (endsPhrase(node) && (letter <= space || isUnspacedLetter(last) || isUnspacedLetter(letter)))
      found(node, start, index);
    const ending = nextNode(node, anyEnding);
    if (ending !== 0) follow(ending, 0, start, endOfWord(index, to), to, found);
    node = nextNode(node, (last = letter));
  }
}

function endOfWord(from: number, to: number): number {
  for (let index = from; index < to; index++) {
    const code = codes[index]!;
    if (code >= 0x61 && code <= 0x7a) continue;
    if (code === 0x20 || foldLetter(code) <= space || isUnspacedLetter(code)) return index;
  }
  return to;
}
