import { deepestNesting, TooComplex } from '../../../programs/syntax-tree.ts';

const blank = /(?:[ \t\f]+|\\\n|#[^\n]*)*/y;
const word = /[\w\u0080-\uffff]+/y;
const number = /\.?\d[\w.]*/y;
const quote = /"""|'''|["']/y;
const operator = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[^]/y;
const stringPrefix = /^[rbuft]{1,2}$/i;

/** Reads Python one token ahead. A `string` token is only the prefix and opening quote; the parser reads on from `end`. */
export class PythonTokens {
  readonly source: string;
  kind: 'name' | 'number' | 'string' | 'symbol' | 'newline' | 'end' = 'newline';
  text = '';
  start = 0;
  end = 0;
  /** Of the line on which the current statement starts. */
  indent = 0;
  /** Open brackets, inside which a line break is only white space. */
  brackets = 0;
  errorAt: number | undefined;
  #depth = 0;
  readonly #hasWideLetters: boolean;

  constructor(source: string) {
    this.source = source;
    this.#hasWideLetters = source.normalize('NFKC') !== source;
    this.next();
  }

  /** Moves on, and gives the text of the token that it leaves. */
  next(): string {
    const { source, text: left } = this;
    const startsLine = this.kind === 'newline';
    let lineStart = this.end;
    let at = this.end;
    for (;;) {
      const code = source.charCodeAt(at);
      if (code === 32 || code === 9 || code === 12 || code === 35 || code === 92) {
        blank.lastIndex = at;
        blank.test(source);
        at = blank.lastIndex;
      }
      if (source[at] !== '\n' || !(startsLine || this.brackets > 0)) break;
      lineStart = ++at;
    }
    if (startsLine) this.indent = at - lineStart;
    this.start = at;
    this.#readToken(at);
    return left;
  }

  #readToken(at: number): void {
    const { source } = this;
    const character = source[at] ?? '';
    const opens = character === '(' || character === '[' || character === '{';
    const closes = character === ')' || character === ']' || character === '}';
    this.kind = 'symbol';
    this.end = at + character.length;
    if (opens) this.brackets++;
    else if (closes) this.brackets = Math.max(this.brackets - 1, 0);
    else if (character === '' || character === '\n') this.kind = character ? 'newline' : 'end';
    else if (character <= '9' && this.#matches(number, at)) this.kind = 'number';
    else if (character >= 'A' && this.#matches(word, at)) {
      const isPrefix = this.end - at <= 2 && stringPrefix.test(source.slice(at, this.end));
      this.kind = isPrefix && this.#matches(quote, this.end) ? 'string' : 'name';
    } else if (character === '"' || character === "'") {
      this.#matches(quote, at);
      this.kind = 'string';
    } else if (character !== ',') this.#matches(operator, at);
    this.text = source.slice(at, this.end);
    // Python folds identifiers, so a full-width spelling calls the same function.
    if (this.#hasWideLetters && this.kind === 'name') this.text = this.text.normalize('NFKC');
  }

  #matches(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    if (!pattern.test(this.source)) return false;
    this.end = pattern.lastIndex;
    return true;
  }

  take(text: string): boolean {
    if (this.text !== text) return false;
    this.next();
    return true;
  }

  is(kind: PythonTokens['kind']): boolean {
    return this.kind === kind;
  }

  get atLineEnd(): boolean {
    return this.kind === 'newline' || this.kind === 'end' || this.text === ';';
  }

  fail(): void {
    this.errorAt ??= this.start;
  }

  enter(): void {
    if (++this.#depth > deepestNesting) throw new TooComplex();
  }

  leave<T>(result: T): T {
    this.#depth--;
    return result;
  }
}
