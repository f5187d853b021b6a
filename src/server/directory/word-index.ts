import { NumberLists } from './number-lists.ts';

export interface Indexed {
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
  const plain = text.toLowerCase();
  const words = /^[\0-\x7f]*$/.test(plain)
    ? plain.match(/[a-z\d]+/g)
    : plain.normalize('NFKD').replace(/\p{M}/gu, '').match(word);
  return words ?? [];
}

/** Finds the skills in which every term starts a word. The time it takes grows with the number of hits, not of words. */
export class WordIndex {
  /** By first letter, then by word: a list of each skill's slot times two, plus one if the word is in its name. */
  readonly #postings = new Map<string, Map<string, number>>();
  readonly #lists = new NumberLists();
  /** New text gets a new slot. The old one stays in the postings, with 0 for its id. */
  readonly #slotOf = new Map<number, number>();
  readonly #ids: number[] = [];
  readonly #installs: number[] = [];
  readonly #nameLengths: number[] = [];

  set({ id, name, description, installs }: Indexed): void {
    this.delete(id);
    const slot = this.#ids.push(id) - 1;
    this.#slotOf.set(id, slot);
    this.#installs.push(installs);
    this.#nameLengths.push(name.length);
    for (const found of wordsOf(name)) this.#post(found, slot, 1);
    for (const found of wordsOf(description)) this.#post(found, slot, 0);
  }

  setInstalls(id: number, installs: number): void {
    this.#installs[this.#slotOf.get(id)!] = installs;
  }

  delete(id: number): void {
    const slot = this.#slotOf.get(id);
    if (slot !== undefined) this.#ids[slot] = 0;
    this.#slotOf.delete(id);
  }

  /** The ids of the best `most` hits: the very name, then names with all the terms, then with some, each by installs. */
  search(query: string, most: number): { ids: number[]; total: number } {
    const words = wordsOf(query);
    if (words.length === 0 && query.trim()) return { ids: [], total: 0 };
    const terms = [...new Set(words)].slice(0, mostTerms);
    const typedLength = words.join('-').length;
    const { matched, inName } = this.#match(terms);
    const everyTerm = 2 ** terms.length - 1;

    let best: number[] = [];
    let [total, floor] = [0, -1];
    for (let slot = 0; slot < matched.length; slot++) {
      const id = this.#ids[slot]!;
      if (matched[slot] !== everyTerm || id === 0) continue;
      total++;
      const named = inName[slot];
      const fit = named === 0 ? 0 : named !== everyTerm ? 1 : this.#nameLengths[slot] === typedLength ? 3 : 2;
      const rank =
        (fit * installRange + Math.min(this.#installs[slot]!, installRange - 1)) * idRange + idRange - 1 - id;
      if (rank > floor && best.push(rank) > 2 * most + 64) floor = (best = highest(best, most)).at(-1)!;
    }
    return { ids: highest(best, most).map((rank) => idRange - 1 - (rank % idRange)), total };
  }

  /** For each slot, one bit a term: whether it starts any word, and whether a word of the name. */
  #match(terms: string[]): { matched: Uint16Array; inName: Uint16Array } {
    const [matched, inName] = [new Uint16Array(this.#ids.length), new Uint16Array(this.#ids.length)];
    terms.forEach((term, position) => {
      for (const [known, postings] of this.#postings.get(term[0]!) ?? []) {
        if (!known.startsWith(term)) continue;
        for (let list = postings; list !== 0; list = this.#lists.withoutLast(list)) {
          const posting = this.#lists.last(list);
          matched[posting >> 1]! |= 1 << position;
          inName[posting >> 1]! |= (posting & 1) << position;
        }
      }
    });
    return { matched, inName };
  }

  #post(found: string, slot: number, inName: 0 | 1): void {
    let words = this.#postings.get(found[0]!);
    if (!words) this.#postings.set(found[0]!, (words = new Map()));
    const list = words.get(found) ?? 0;
    if (list === 0 || this.#lists.last(list) >> 1 !== slot)
      words.set(found, this.#lists.append(list, slot * 2 + inName));
  }
}

function highest(ranks: number[], most: number): number[] {
  return ranks.sort((a, b) => b - a).slice(0, most);
}
