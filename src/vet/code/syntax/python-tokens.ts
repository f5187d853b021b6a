import { deepestNesting, TooComplex } from './node.ts';

const blank = /(?:[ \t\f]+|\\\n|#[^\n]*)*/y;
const token =
  /([rRbBuUfFtT]{0,2}(?:"""|'''|"|'))|([A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)|(\.?\d[\w.]*)|\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[^]/y;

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

  constructor(source: string) {
    this.source = source;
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
    token.lastIndex = this.start = at;
    const match = token.exec(source);
    const text = match?.[0] ?? '';
    this.end = at + text.length;
    this.text = text;
    if (!match) this.kind = 'end';
    else if (match[2]) {
      this.kind = 'name';
      // Python folds identifiers, so a full-width spelling calls the same function.
      if (!isAscii(text)) this.text = text.normalize('NFKC');
    } else this.kind = match[1] ? 'string' : match[3] ? 'number' : text === '\n' ? 'newline' : 'symbol';
    if (text === '(' || text === '[' || text === '{') this.brackets++;
    else if ((text === ')' || text === ']' || text === '}') && this.brackets > 0) this.brackets--;
    return left;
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

function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}
