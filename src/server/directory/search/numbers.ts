/** A growing array of 32-bit numbers, all 0 at first. It lies outside the heap, so the collector has none of it to copy. */
export class Numbers {
  #cells: Int32Array;

  constructor(saved: Int32Array = new Int32Array(1024)) {
    this.#cells = saved;
  }

  save(): Int32Array {
    return this.#cells;
  }

  get(position: number): number {
    return position < this.#cells.length ? this.#cells[position]! : 0;
  }

  set(position: number, value: number): void {
    if (position >= this.#cells.length) {
      const larger = new Int32Array(position * 2);
      larger.set(this.#cells);
      this.#cells = larger;
    }
    this.#cells[position] = value;
  }
}
