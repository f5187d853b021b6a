import { NumberLists } from './number-lists.ts';
import { Numbers } from './numbers.ts';
import { root, WordNumbering } from './vocabulary.ts';

interface Indexed {
  id: number;
  name: string;
  description: string;
  installs: number;
}

/** A letter of a script that is written without spaces, or a run of other letters and digits. */
const word =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}])+/gu;
const mostTerms = 16;

// A hit's rank is one number that sorts as (how well the name fits, installs, age) does.
const [idRange, installRange] = [2 ** 26, 2 ** 24];

/** Without case or accents. */
export function wordsOf(text: string): string[] {
  return text.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '').match(word) ?? [];
}

/** Finds the skills in which every term starts a word. The time it takes grows with the number of hits, not of words. */
export class WordIndex {
  readonly #vocabulary: WordNumbering;
  /** By word: a list of each skill's slot times two, plus one if the word is in its name. */
  readonly #postings: Numbers;
  readonly #lists: NumberLists;
  /** New text gets a new slot, counted from 1. The old one stays in the postings, with 0 for its id. */
  readonly #slotOf: Numbers;
  readonly #ids: Numbers;
  readonly #installs: Numbers;
  readonly #nameLengths: Numbers;
  #lastSlot: number;

  constructor(saved?: ReturnType<WordIndex['save']>) {
    this.#vocabulary = new WordNumbering(saved?.vocabulary);
    this.#postings = new Numbers(saved?.postings);
    this.#lists = new NumberLists(saved?.lists);
    this.#slotOf = new Numbers(saved?.slotOf);
    this.#ids = new Numbers(saved?.ids);
    this.#installs = new Numbers(saved?.installs);
    this.#nameLengths = new Numbers(saved?.nameLengths);
    this.#lastSlot = saved?.lastSlot ?? 0;
  }

  /** Its own arrays, not copies. */
  save() {
    return {
      vocabulary: this.#vocabulary.save(),
      postings: this.#postings.save(),
      lists: this.#lists.save(),
      slotOf: this.#slotOf.save(),
      ids: this.#ids.save(),
      installs: this.#installs.save(),
      nameLengths: this.#nameLengths.save(),
      lastSlot: this.#lastSlot,
    };
  }

  set({ id, name, description, installs }: Indexed): void {
    this.delete(id);
    const slot = ++this.#lastSlot;
    this.#ids.set(slot, id);
    this.#slotOf.set(id, slot);
    this.#installs.set(slot, installs);
    this.#nameLengths.set(slot, name.length);
    this.#postAll(name, slot * 2 + 1);
    this.#postAll(description, slot * 2);
  }

  setInstalls(id: number, installs: number): void {
    this.#installs.set(this.#slotOf.get(id), installs);
  }

  delete(id: number): void {
    this.#ids.set(this.#slotOf.get(id), 0);
  }

  /** The ids of the best `most` hits: the very name, then names with all the terms, then with some, each by installs. */
  search(query: string, most: number): { ids: number[]; total: number } {
    const words = wordsOf(query);
    if (words.length === 0 && query.trim()) return { ids: [], total: 0 };
    const terms = [...new Set(words)].slice(0, mostTerms);
    const typedLength = words.join('-').length;
    const matched = this.#match(terms);
    const everyTerm = 2 ** terms.length - 1;

    let best: number[] = [];
    let [total, floor] = [0, -1];
    for (let slot = 0; slot <= this.#lastSlot; slot++) {
      const id = (matched[slot * 2]! | matched[slot * 2 + 1]!) === everyTerm && this.#ids.get(slot);
      if (!id) continue;
      total++;
      const named = matched[slot * 2 + 1];
      const fit = named === 0 ? 0 : named !== everyTerm ? 1 : this.#nameLengths.get(slot) === typedLength ? 3 : 2;
      const rank =
        (fit * installRange + Math.min(this.#installs.get(slot), installRange - 1)) * idRange + idRange - 1 - id;
      if (rank > floor && best.push(rank) > 2 * most + 64) floor = (best = highest(best, most)).at(-1)!;
    }
    return { ids: highest(best, most).map((rank) => idRange - 1 - (rank % idRange)), total };
  }

  /** For each posting, one bit a term: whether the term starts one of its words. */
  #match(terms: string[]): Uint16Array {
    const matched = new Uint16Array(2 * this.#lastSlot + 2);
    terms.forEach((term, position) => {
      for (const known of this.#vocabulary.startingWith(term))
        this.#lists.mark(this.#postings.get(known), matched, 1 << position);
    });
    return matched;
  }

  /** Posts the same words as `wordsOf` gives. */
  #postAll(text: string, posting: number): void {
    const plain = /^[\0-\x7f]*$/.test(text) ? text.toLowerCase() : wordsOf(text).join(' ');
    let known = root;
    for (let at = 0; at <= plain.length; at++) {
      const code = at < plain.length ? plain.charCodeAt(at) : 0;
      if (isLetter(code)) known = this.#vocabulary.extend(known, code);
      else if (known !== root) {
        const list = this.#postings.get(known);
        if (list === 0 || this.#lists.last(list) >> 1 !== posting >> 1)
          this.#postings.set(known, this.#lists.append(list, posting));
        known = root;
      }
    }
  }
}

/** a to z, 0 to 9, and whatever `wordsOf` has left of other scripts. */
function isLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39) || code > 0x7f;
}

function highest(ranks: number[], most: number): number[] {
  return ranks.sort((a, b) => b - a).slice(0, most);
}
