import {
  assign,
  block,
  type Call,
  call,
  listNode,
  member,
  name,
  type Node,
  nothing,
  operation,
  type Parameter,
  text,
} from '../../../programs/syntax-tree.ts';
import { isSpelledInEscapes, unescape } from '../escapes.ts';
import { PythonTokens } from './tokens.ts';

const precedence = new Map(
  ['or', 'and', '< > <= >= == != in not is', '|', '^', '&', '<< >>', '+ -', '* / // % @', '**'].flatMap((level, rank) =>
    level.split(' ').map((operator) => [operator, rank + 1] as const),
  ),
);
const comparison = 3;
const stringStop = /[\\'"{\n]/g;

/** Python's expressions. Whatever does not fit is stepped over and noted, since fences often hold fragments. */
export class PythonExpressions extends PythonTokens {
  /** Annotations and defaults that hold a call. Python evaluates them wherever they stand. */
  readonly asides: Node[] = [];

  aside(): Node {
    const { start } = this;
    const node = this.expression();
    if (this.source.slice(start, this.start).includes('(')) this.asides.push(node);
    return node;
  }

  /** One expression, or several with commas between them. */
  expressions(lowest = 0): Node {
    const first = this.expression(lowest);
    if (this.text !== ',') return first;
    const items = [first];
    while (this.take(',') && !this.atLineEnd && !/^(?:[=)}:]|in)$/.test(this.text)) items.push(this.expression(lowest));
    return listNode(items);
  }

  /** With `lowest`, only operators that bind more tightly than it are taken. */
  expression(lowest = 0): Node {
    this.enter();
    let left = this.#unary();
    for (let rank; (rank = precedence.get(this.text) ?? 0) > lowest;) {
      const operator = this.next();
      if (operator === 'not') this.take('in');
      const right = this.expression(rank);
      left = operation(rank === comparison ? 'test' : rank < comparison ? 'or' : operator, left, right);
    }
    if (lowest > 0) return this.leave(left);
    if (this.take(':=')) return this.leave(assign(left, this.expression()));
    if (!this.take('if')) return this.leave(left);
    const test = operation('test', this.expression(0.5));
    return this.leave(block([test, this.take('else') ? operation('or', left, this.expression()) : left]));
  }

  /** The variables of a `for`, which stop before its `in`. */
  targets(): Node {
    return this.expressions(comparison);
  }

  parameters(closer: string): Parameter[] {
    const parameters: Parameter[] = [];
    while (!this.take(closer) && !this.atLineEnd) {
      const rest = this.take('*') || this.take('**');
      if (!this.is('name')) {
        if (this.text !== closer) this.next();
        continue;
      }
      const target = name(this.next());
      if (closer === ')' && this.take(':')) this.aside();
      parameters.push({ target, rest, fallback: this.take('=') ? this.aside() : undefined });
    }
    return parameters;
  }

  #unary(): Node {
    const { text: word, start } = this;
    switch (word) {
      case 'not':
        this.next();
        return operation('test', this.expression(2));
      case '-':
      case '+':
      case '~':
      case 'await': {
        this.next();
        const value = this.expression(9);
        return value.kind === 'number' && word === '-' ? { kind: 'number', value: -value.value } : value;
      }
      case '*':
      case '**':
        this.next();
        return { kind: 'spread', value: this.expression(comparison) };
      case 'yield':
        this.next();
        this.take('from');
        return this.atLineEnd || this.text === ')'
          ? nothing
          : { kind: 'return', value: listNode([this.expressions()]) };
      case 'lambda': {
        this.next();
        const parameters = this.parameters(':');
        const body: Node = { kind: 'return', value: this.expression() };
        return { kind: 'function', parameters, body, size: this.start - start };
      }
    }
    for (let node = this.#atom(); ;) {
      const at = this.start;
      if (this.take('.')) node = member(node, this.is('name') ? this.next() : '', at);
      else if (this.take('(')) node = this.#call(call(node, [], at));
      else if (this.take('[')) node = this.#subscript(node, at);
      else return node;
    }
  }

  #atom(): Node {
    const at = this.start;
    if (this.is('name')) return name(this.next(), at);
    if (this.is('number')) return { kind: 'number', value: Number(this.next()) };
    if (this.is('string')) return this.#strings();
    if (this.take('...')) return nothing;
    if (this.take('[')) return this.#items(']');
    if (this.take('(')) return this.#items(')');
    if (this.take('{')) return this.#items('}');
    this.fail();
    if (!this.atLineEnd && !')]}'.includes(this.text)) this.next();
    return nothing;
  }

  /** Whether a bracketed list goes on. It takes the closing bracket, whichever that is. */
  #continues(closer: string): boolean {
    while (this.take(';')) this.fail();
    if (this.take(closer)) return false;
    if (!this.is('newline') && !')]}'.includes(this.text)) return true;
    this.fail();
    if (this.is('symbol')) this.next();
    return false;
  }

  #items(closer: string): Node {
    const entries: [Node | undefined, Node][] = [];
    let commas = false;
    let isRecord = closer === '}' && (this.text === '}' || this.text === '**');
    while (this.#continues(closer)) {
      const first = this.expression();
      const keyed = closer === '}' && this.take(':');
      const value = keyed ? this.expression() : first;
      isRecord ||= keyed;
      const repeated = this.#comprehension(keyed ? listNode([first, value]) : value);
      if (repeated && this.take(closer)) return repeated;
      entries.push([keyed ? first : undefined, repeated ?? value]);
      commas = this.take(',') || commas;
    }
    if (isRecord) return { kind: 'record', entries };
    return closer === ')' && entries.length === 1 && !commas
      ? entries[0]![1]
      : listNode(entries.map(([, value]) => value));
  }

  #comprehension(item: Node): Node | undefined {
    this.take('async');
    if (!this.take('for')) return undefined;
    this.enter();
    const target = this.targets();
    this.take('in');
    const source = this.expression(0.5);
    const tests: Node[] = [];
    while (this.take('if')) tests.push(operation('test', this.expression(0.5)));
    return this.leave({ kind: 'each', target, source, body: block([...tests, this.#comprehension(item) ?? item]) });
  }

  #call(node: Call): Node {
    while (this.#continues(')')) {
      const value = this.expression();
      if (value.kind === 'name' && this.take('=')) (node.named ??= []).push([value.name, this.expression()]);
      else node.args.push(this.#comprehension(value) ?? value);
      this.take(',');
    }
    return node;
  }

  #subscript(object: Node, at: number): Node {
    const parts: Node[] = [nothing];
    while (this.#continues(']')) {
      if (this.take(':') || this.take(',')) parts.push(nothing);
      else
        parts[parts.length - 1] =
          parts.at(-1) === nothing ? this.expression() : block([parts.at(-1)!, this.expression()]);
    }
    if (parts.length === 1) return { kind: 'member', object, key: parts[0]!, at };
    return { kind: 'operation', operator: 'index', operands: [object, ...parts] };
  }

  #strings(): Node {
    const parts: Node[] = [];
    while (this.is('string')) this.#string(parts);
    return parts.length === 1 && parts[0]!.kind === 'text'
      ? parts[0]!
      : { kind: 'operation', operator: 'concat', operands: parts };
  }

  #string(parts: Node[]): void {
    const { source, brackets, text: opening } = this;
    const quote = opening.slice(opening.search(/['"]/));
    const isRaw = /r/i.test(opening);
    const isFormat = /[ft]/i.test(opening);
    let from = this.end;
    const pushText = (to: number) => {
      const written = source.slice(from, to);
      const node = text(isRaw ? written : unescape(written));
      parts.push(!isRaw && isSpelledInEscapes(written) ? operation('escaped', node) : node);
    };
    for (let at = from; ; at++) {
      stringStop.lastIndex = at;
      at = stringStop.test(source) ? stringStop.lastIndex - 1 : source.length;
      const character = source[at];
      const closes = source.startsWith(quote, at);
      if (closes || character === undefined || (character === '\n' && quote.length === 1)) {
        if (!closes) this.fail();
        pushText(at);
        this.end = closes ? at + quote.length : at;
        break;
      }
      if (character === '\\' && !(isFormat && source[at + 1] === '{')) at++;
      if (character !== '{' || !isFormat) continue;
      pushText(at);
      from = this.end = ++at;
      if (source[at] === '{') continue;
      this.brackets = 1;
      this.next();
      parts.push(this.expressions());
      // What follows is `}`, or a format that is read on as text so that the fields nested in it are seen.
      from = this.text === '}' ? this.end : this.start;
      at = from - 1;
    }
    this.brackets = brackets;
    this.kind = 'string';
    this.next();
  }
}
