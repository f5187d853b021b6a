const blockSize = 8;
const pageBits = 16;
const pageSize = 1 << pageBits;

/**
 * Many growing lists of numbers in shared pages, where arrays of their own would take several times the memory.
 * A list is known by the position of its last number; 0 is the empty list. It is a chain of blocks, and each block's
 * first cell is the position of the number before it.
 */
export class NumberLists {
  readonly #pages: Int32Array[];
  #used: number;

  constructor(saved?: ReturnType<NumberLists['save']>) {
    this.#pages = saved?.pages ?? [];
    this.#used = saved?.used ?? 0;
  }

  save() {
    return { pages: this.#pages, used: this.#used };
  }

  /** Returns the list's new position. */
  append(list: number, value: number): number {
    const position = list === 0 || (list + 1) % blockSize === 0 ? this.#addBlock(list) : list + 1;
    this.#write(position, value);
    return position;
  }

  last(list: number): number {
    return this.#pages[list >> pageBits]![list & (pageSize - 1)]!;
  }

  /** Sets these bits in each cell of `marks` that the list names. */
  mark(list: number, marks: Uint16Array, bits: number): void {
    while (list !== 0) {
      const page = this.#pages[list >> pageBits]!;
      let cell = list & (pageSize - 1);
      for (; (cell & (blockSize - 1)) !== 0; cell--) marks[page[cell]!]! |= bits;
      list = page[cell]!;
    }
  }

  #addBlock(list: number): number {
    const start = this.#used;
    if (start % pageSize === 0) this.#pages.push(new Int32Array(pageSize));
    this.#used += blockSize;
    this.#write(start, list);
    return start + 1;
  }

  #write(position: number, value: number): void {
    this.#pages[position >> pageBits]![position & (pageSize - 1)] = value;
  }
}
