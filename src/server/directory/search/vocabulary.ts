import { Numbers } from './numbers.ts';

/** The number of the empty word. */
export const root = 0;

/** Gives a number to each word and to each start of one, a letter at a time, so that reading text makes no strings. */
export class WordNumbering {
  /** A hash table, three cells an entry: a word, a letter, and the word that the two make. */
  #steps: Int32Array;
  readonly #firstLonger: Numbers;
  readonly #sibling: Numbers;
  #count: number;

  constructor(saved?: ReturnType<WordNumbering['save']>) {
    this.#steps = saved?.steps ?? new Int32Array(3 * 1024);
    this.#firstLonger = new Numbers(saved?.firstLonger);
    this.#sibling = new Numbers(saved?.sibling);
    this.#count = saved?.count ?? 0;
  }

  save() {
    return {
      steps: this.#steps,
      firstLonger: this.#firstLonger.save(),
      sibling: this.#sibling.save(),
      count: this.#count,
    };
  }

  /** The word with one more letter, which is added if it is new. */
  extend(word: number, letter: number): number {
    const cell = cellOf(this.#steps, word, letter);
    return this.#steps[cell + 2] || this.#add(cell, word, letter);
  }

  /** Every word that starts with these letters. */
  startingWith(letters: string): number[] {
    let word = root;
    for (let at = 0; at < letters.length; at++) {
      word = this.#steps[cellOf(this.#steps, word, letters.charCodeAt(at)) + 2]!;
      if (word === root) return [];
    }
    const words = [word];
    for (const shorter of words) {
      for (let longer = this.#firstLonger.get(shorter); longer; longer = this.#sibling.get(longer)) words.push(longer);
    }
    return words;
  }

  #add(cell: number, word: number, letter: number): number {
    const longer = ++this.#count;
    this.#steps.set([word, letter, longer], cell);
    this.#sibling.set(longer, this.#firstLonger.get(word));
    this.#firstLonger.set(word, longer);
    if (this.#count * 6 > this.#steps.length) this.#grow();
    return longer;
  }

  #grow(): void {
    const old = this.#steps;
    const steps = (this.#steps = new Int32Array(old.length * 2));
    for (let from = 0; from < old.length; from += 3) {
      if (old[from + 2] === 0) continue;
      const to = cellOf(steps, old[from]!, old[from + 1]!);
      for (let part = 0; part < 3; part++) steps[to + part] = old[from + part]!;
    }
  }
}

/** Where a step is, or else where it belongs. */
function cellOf(steps: Int32Array, word: number, letter: number): number {
  const hash = Math.imul(Math.imul(word, 0x1_0193) + letter, 0x9e37_79b1);
  // The table has a power of two of entries, and the hash's high bits are its best.
  let cell = (hash >>> (Math.clz32(steps.length) + 2)) * 3;
  while (steps[cell + 2] !== 0 && (steps[cell] !== word || steps[cell + 1] !== letter)) {
    if ((cell += 3) === steps.length) cell = 0;
  }
  return cell;
}
