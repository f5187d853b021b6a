import { deepestNesting, member, name, type Node, TooComplex, text } from '../syntax-tree.ts';

const variable = /[$@](?:\{([^}\n]{1,200})\}|((?:[A-Za-z]+:(?!:))?\w+|[?$^]))/y;
const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '' };

/** The characters of PowerShell: white space, variables and strings. Names are folded to lower case, as it ignores case. */
export abstract class PowerShellWords {
  readonly source: string;
  at = 0;
  errorAt: number | undefined;
  #depth = 0;

  constructor(source: string) {
    this.source = source;
  }

  /** Reads statements up to and including `closer`, after the opening bracket. */
  abstract group(closer: string): Node;

  /** Takes what a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.source)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  /** Steps over white space and comments, and with `lines` over line ends too. Gives the next character. */
  skip(lines = false): string {
    for (;;) {
      this.match(lines ? /(?:\s+|`\n|#[^\n]*)*/y : /(?:[^\S\n]+|`\n|#[^\n]*)*/y);
      if (!this.source.startsWith('<#', this.at)) return this.source[this.at] ?? '';
      this.at = this.#after('#>', this.at + 2);
    }
  }

  take(character: string, lines = false): boolean {
    const from = this.at;
    const found = this.skip(lines) === character;
    this.at = found ? this.at + 1 : from;
    return found;
  }

  nested<T>(read: () => T): T {
    if (++this.#depth > deepestNesting) throw new TooComplex();
    const result = read();
    this.#depth--;
    return result;
  }

  variable(): Node | undefined {
    const { at } = this;
    const written = this.match(variable)?.replace(/^.\{?|\}$/g, '');
    if (written === undefined) return undefined;
    if (/^env:/i.test(written)) return member(name('$env'), written.slice(4), at);
    return name(
      `$${written
        .replace(/^\w+:/, '')
        .toLowerCase()
        .replace(/^psitem$/, '_')}`,
      at,
    );
  }

  string(): Node | undefined {
    const opening = this.match(/@['"][ \t]*\n|['"]/y);
    if (!opening) return undefined;
    if (opening.startsWith('@"')) return this.expandable(/\n"@/y, true);
    if (opening === '"') return this.expandable(/"(?!")/y, true);
    const from = this.at;
    const closer = opening === "'" ? "'" : "\n'@";
    this.at = this.#after(closer, from);
    while (opening === "'" && this.source[this.at] === "'") this.at = this.#after(closer, this.at + 1);
    return text(this.source.slice(from, this.at - closer.length).replaceAll("''", "'"));
  }

  /** Text with variables and `$(...)` in it, up to `end`: the inside of a string if `quoted`, else a bare word. */
  expandable(end: RegExp, quoted: boolean): Node {
    const operands: Node[] = [];
    let literal = '';
    while (this.at < this.source.length && (quoted ? this.match(end) === undefined : !this.sees(end))) {
      const character = this.source[this.at]!;
      let part: Node | undefined;
      if (character === '$') part = this.match(/\$\(/y) ? this.group(')') : this.variable();
      else if (!quoted && (character === '"' || character === "'")) part = this.nested(() => this.string());
      if (part) {
        operands.push(text(literal), part);
        literal = '';
      } else if (character === '`') {
        const escaped = this.source[this.at + 1] ?? '';
        literal += quoted ? (escapes[escaped] ?? escaped) : escaped;
        this.at += 2;
      } else literal += this.match(/""|[\w./\\:-]+|[^]/y)!.replace('""', '"');
    }
    return operands.length === 0
      ? text(literal)
      : { kind: 'operation', operator: 'concat', operands: [...operands, text(literal)] };
  }

  #after(closer: string, from: number): number {
    const found = this.source.indexOf(closer, from);
    if (found < 0) this.errorAt ??= from;
    return found < 0 ? this.source.length : found + closer.length;
  }
}
