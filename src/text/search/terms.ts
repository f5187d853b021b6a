import { stemmer } from 'stemmer';

/** Something to search for: a skill, or a line of a picker. */
export interface Searchable {
  name: string;
  description: string;
}

/** What is kept of it: terms in their order, with repeats. */
export type Terms = Record<keyof Searchable, string[]>;

/** Scripts in which spaces do not part words, or (Korean) do not part them from their particles. */
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const startsUnspaced = new RegExp(`^[${unspaced}]`, 'u');
const word = new RegExp(String.raw`[${unspaced}]+|(?:(?![${unspaced}])[\p{L}\p{N}\p{M}])+`, 'gu');
const accents = /[\u0300-\u036f]/g;
const ideograph = /\p{sc=Han}/u;

/** From "do not use for…" or "for…, see…" to the end of the sentence: the words of what a skill does not do. */
const disclaimer =
  /\b(?:(?:do not|don't|never|not to be) (?:used?|trigger|invoke|activate)\b|not for\b|for [^.,]{1,80}, (?:see|use) )(?:[^.]|\.(?=\S)){0,400}/gi;

const fillers = new Set(
  `a about after all also am an and any are as at be been before but by can could did do does each for from had has have
  he her his how i if in into is it its just let me might more my need of on onto or our out please s she should so some
  t than that the their them then there these they this those to up us want was we were what when where which while who
  why will with would you your`.split(/\s+/),
);

const mostRememberedStems = 50_000;
const stems = new Map<string, string>();

export function searchTermsOf({ name, description }: Searchable): Terms {
  const terms = (text: string) => wordsOf(text).flatMap(termsOfWord);
  return { name: terms(name), description: terms(description.replace(disclaimer, ' ')) };
}

/** Without case or accents. A run of an unspaced script is one word. */
export function allWordsOf(text: string): string[] {
  return text.normalize('NFKD').replace(accents, '').normalize('NFC').toLowerCase().match(word) ?? [];
}

/** Fillers go, unless there is nothing else. */
export function wordsOf(text: string): string[] {
  const words = allWordsOf(text);
  const telling = words.filter((each) => !isFiller(each));
  return telling.length > 0 ? telling : words;
}

export function isFiller(text: string): boolean {
  return fillers.has(text);
}

export function isUnspaced(text: string): boolean {
  return startsUnspaced.test(text);
}

/** A word's stem. Unspaced text gives each pair of letters, and each ideograph, since one may be a word. */
export function termsOfWord(text: string): string[] {
  if (!isUnspaced(text)) return [stemOf(text)];
  const letters = Array.from(text);
  if (letters.length === 1) return letters;
  const pairs = letters.slice(1).map((letter, at) => letters[at]! + letter);
  return [...pairs, ...letters.filter((letter) => ideograph.test(letter))];
}

export function stemOf(text: string): string {
  let stem = stems.get(text);
  if (stem !== undefined) return stem;
  if (stems.size === mostRememberedStems) stems.clear();
  stems.set(text, (stem = stemmer(text)));
  return stem;
}
