import type { Place } from '../evidence.ts';

const blockLength = 512;

/** Text from a file, which knows the line of each of its characters. */
export class Passage {
  readonly file: string;
  readonly text: string;
  /** The line at the start of each block, filled in as far as it has been asked for. */
  readonly #lines: number[];

  constructor({ file, line }: Place, text: string) {
    this.file = file;
    this.text = text;
    this.#lines = [line];
  }

  at(index: number): Place {
    const wanted = Math.floor(index / blockLength);
    for (let last = this.#lines.length - 1; last < wanted; last++)
      this.#lines.push(this.#lines[last]! + this.#lineEnds(last * blockLength, (last + 1) * blockLength));
    return { file: this.file, line: this.#lines[wanted]! + this.#lineEnds(wanted * blockLength, index) };
  }

  /** The line around an index, cut to `reach` characters on each side. */
  around(index: number, reach = 200): { before: string; after: string } {
    const before = this.text.slice(Math.max(index - reach, 0), index);
    const after = this.text.slice(index, index + reach);
    return { before: before.slice(before.lastIndexOf('\n') + 1), after: after.split('\n', 1)[0]! };
  }

  slice(start: number, end?: number): Passage {
    return new Passage(this.at(start), this.text.slice(start, end));
  }

  /** Other text with the same lines. */
  with(text: string): Passage {
    return text === this.text ? this : new Passage(this.at(0), text);
  }

  #lineEnds(start: number, end: number): number {
    const part = this.text.slice(start, end);
    let found = 0;
    for (let index = part.indexOf('\n'); index >= 0; index = part.indexOf('\n', index + 1)) found++;
    return found;
  }
}
