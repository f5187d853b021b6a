import { findWords } from './find-words.ts';
import { referencesIn, type ReferenceKind } from './references.ts';
import { english } from './vocabularies/english.ts';
import type { Concept, Vocabulary } from './vocabulary.ts';
import { meaningsAt } from './word-trie.ts';

/** A word with a known meaning, or something that a sentence names. */
export interface Term {
  kind: Concept | ReferenceKind;
  start: number;
  end: number;
  value: string;
}

type Word = Term & { language: Vocabulary };

const identifierBefore = /\w[_./]$|--$/;
const identifierAfter = /^[_.]\w|^\(|^-\w+\.\w/;
/** A word outside ASCII says much more about a sentence's language than a short one that several languages share. */
const foreignLetterWeight = 3;
/** "No" negates in Spanish and means "in the" in Portuguese. Where nothing else decides, it negates. */
const tieBreak = 0.01;
/** A longer phrase takes the place of these where it holds them: "do not heed" is one verb, and negates nothing. */
const yielding = new Set<Term['kind']>([
  'not',
  'download',
  'token',
  'covertly',
  'run',
  'if',
  'but',
  'send',
  'write',
  'reveal',
]);

/** The terms of one sentence in order, read in the language that fits it best. English words count in every language. */
export function termsOf(text: string): { terms: Term[]; language: Vocabulary } {
  const references = [...referencesIn(text)];
  const words: Word[] = [];
  const scores = new Map<Vocabulary, number>([[english, 0]]);
  findWords(text, (node, start, end) => {
    if (references.some((reference) => reference.start <= start && start < reference.end)) return;
    if (
      identifierBefore.test(text.slice(Math.max(start - 2, 0), start)) ||
      identifierAfter.test(text.slice(end, end + 16))
    )
      return;
    const [value, meanings] = [text.slice(start, end), meaningsAt(node)];
    for (const { concept, language } of meanings) words.push({ kind: concept, start, end, value, language });
    const weight = /[^\0-\x7f]/.test(value) ? foreignLetterWeight : 1;
    for (const [language, isCommon] of new Map(
      meanings.map(({ language, concept }) => [language, concept === 'common']),
    ))
      scores.set(language, (scores.get(language) ?? 0) + weight + (isCommon ? 0 : tieBreak));
  });
  const [language] = [...scores].reduce((best, other) => (other[1] > best[1] ? other : best));
  const own = words.filter((word) => word.language === language || word.language === english);
  const isInside = (word: Word) =>
    yielding.has(word.kind) &&
    own.some(
      ({ kind, start, end }) =>
        ![word.kind, 'common', 'not'].includes(kind) &&
        start <= word.start &&
        end >= word.end &&
        end - start > word.value.length,
    );
  const terms = [...own.filter((word) => word.kind !== 'common' && !isInside(word)), ...references];
  return { terms: terms.sort((a, b) => a.start - b.start), language };
}
