import {
  assign,
  block,
  branch,
  call,
  listNode,
  member,
  name,
  type Node,
  nothing,
  operation,
  type Parameter,
  type Parsed,
  text,
} from '../syntax-tree.ts';
import { PowerShellWords } from './words.ts';

/** Parses PowerShell into the shared form. It steps over syntax errors, and throws only `TooComplex`. */
export function parsePowerShell(source: string): Parsed {
  const parser = new PowerShellParser(source);
  const { parameters, body } = parser.scriptBlock('');
  const argument = (fallback: Node | undefined) => operation('or', member(name('$args'), 'item'), fallback ?? nothing);
  return {
    program: block([...parameters.map(({ target, fallback }) => assign(target, argument(fallback))), body]),
    errorAt: parser.errorAt,
  };
}

const keyword =
  /(?:if|elseif|else|while|do|until|for|switch|try|catch|finally|trap|begin|process|end)(?=\s*[({[]|\s+-\w)|(?:foreach(?=\s*\()|function|filter|return|throw|exit|break|continue|param|class|enum|using)(?![\w-])/iy;
const startsExpression = /[$"'([{!,]|@[({"']|-\w|[+-]{2}|\d[\d.]*(?![\w.\\/-])/y;
const endOfWord = /[\s;|(){},&]/y;
const redirection = /[\d*]?>/y;
const binary = /-[a-z]{1,12}\b|\?\?(?!=)|\.\.|[-+*/%](?![=+-])|[?:](?=\s)/iy;
const operators: Record<string, string> = {
  '+': '+',
  '??': 'or',
  '?': 'or',
  ':': 'or',
  '-f': 'format',
  '-bxor': '^',
  '-as': 'or',
};

class PowerShellParser extends PowerShellWords {
  #parameters: Parameter[] = [];

  scriptBlock(closer: string): { parameters: Parameter[]; body: Node } {
    const outer = this.#parameters;
    const parameters = (this.#parameters = []);
    const body = this.group(closer);
    this.#parameters = outer;
    return { parameters, body };
  }

  group(closer: string): Node {
    return this.nested(() => {
      const body: Node[] = [];
      for (let next; (next = this.skip(true)) !== closer && next !== '';) {
        const from = this.at;
        if (!this.match(/;|&&|\|\||&(?=\s*(?:[\n;]|$))/y)) body.push(this.#statement());
        if (this.at === from) this.errorAt ??= this.at;
        if (this.at === from) this.at++;
      }
      this.at += closer.length;
      return body.length === 1 ? body[0]! : block(body);
    });
  }

  #statement(): Node {
    const from = this.at;
    const word = this.match(keyword)?.toLowerCase();
    switch (word) {
      case undefined:
        return this.#pipeline();
      case 'function':
      case 'filter': {
        this.skip();
        const target = name((this.match(/[\w:.-]+/y) ?? '').toLowerCase().replace(/^\w+:/, ''));
        const declared = this.take('(') ? this.#parameterList() : [];
        return assign(target, this.take('{', true) ? this.#function(from, declared) : nothing);
      }
      case 'param':
        if (this.take('(', true)) for (const parameter of this.#parameterList()) this.#parameters.push(parameter);
        return nothing;
      case 'foreach': {
        this.take('(');
        this.skip();
        const target = this.variable() ?? nothing;
        this.match(/\s*in\b/iy);
        const source = this.group(')');
        return { kind: 'each', target, source, body: this.take('{', true) ? branch([this.group('}')]) : nothing };
      }
      case 'return':
      case 'throw':
      case 'exit':
        return /[\n;}]|^$/.test(this.skip())
          ? nothing
          : { kind: 'return', value: this.nested(() => this.#statement()) };
      case 'break':
      case 'continue':
        return nothing;
      default: {
        this.match(/[^\n({;]*/y);
        const head = this.take('(', word !== 'using') ? operation('test', this.group(')')) : nothing;
        return branch([head, this.take('{', true) ? this.group('}') : nothing]);
      }
    }
  }

  /** A block gives what its last statement gives. With no parameters of its own, it takes the piped item as `$_`. */
  #function(from: number, declared: Parameter[] = []): Node {
    const { parameters, body } = this.scriptBlock('}');
    const all = [...declared, ...parameters];
    return {
      kind: 'function',
      parameters: all.length > 0 ? all : [{ target: name('$_') }],
      body: { kind: 'return', value: body },
      size: this.at - from,
    };
  }

  #parameterList(): Parameter[] {
    const parameters: Parameter[] = [];
    for (let next; (next = this.skip(true)) !== '' && !this.take(')');) {
      const target = next === '[' ? void this.#type() : this.variable();
      if (target) parameters.push({ target, fallback: this.take('=') ? this.#expression(false) : undefined });
      else if (next !== '[') this.at++;
    }
    return parameters;
  }

  #pipeline(): Node {
    let node = this.sees(startsExpression) ? this.#expression(true) : this.#command(undefined);
    this.skip();
    const operator = this.match(/(?:[-+*/%]|\?\?)?=/y);
    if (operator) {
      this.skip(true);
      const value = this.nested(() => this.#statement());
      const target = node.kind === 'call' ? (node.args[0] ?? nothing) : node;
      return assign(
        target,
        operator === '=' ? value : { kind: 'operation', operator: '+', operands: [target, value] },
        true,
      );
    }
    for (;;) {
      this.skip();
      if (this.sees(redirection)) node = this.#redirected(node);
      else if (this.match(/\|(?!\|)\s*/y)) node = this.#command(node);
      else return node;
    }
  }

  #redirected(node: Node): Node {
    const { at } = this;
    if (this.match(/[\d*]?>&\d/y)) return node;
    const appends = this.match(/[\d*]?>>?[ \t]*/y)!.includes('>>');
    const words = [text('out-file'), this.#argument(), ...(appends ? [text('-append')] : [])];
    return { kind: 'command', words, input: node, at };
  }

  #command(input: Node | undefined): Node {
    const { at } = this;
    const words: Node[] = [];
    this.match(/&(?!&)|\.(?=[\s($'"])/y);
    // A redirection may stand among the arguments.
    let node: Node = { kind: 'command', words, input, at };
    while (!/[\n;|)}&]|^$/.test(this.skip())) {
      if (this.sees(redirection)) {
        node = this.#redirected(node);
        continue;
      }
      const items = [this.#argument()];
      while (this.take(',') && this.skip(true)) items.push(this.#argument());
      words.push(items.length > 1 ? listNode(items) : items[0]!);
    }
    return node;
  }

  #argument(): Node {
    if (this.sees(/@\w/y)) return { kind: 'spread', value: this.variable()! };
    if (this.sees(/[({"']|@[({"']|\$[\w:]+(?![\w:/\\$-])|\$\(/y)) return this.#postfix();
    return this.expandable(endOfWord, false);
  }

  /** Operators are taken from left to right, which is enough to follow values. */
  #expression(commas: boolean): Node {
    let left = this.#unary();
    for (;;) {
      this.skip();
      const { at } = this;
      if (commas && this.take(',')) {
        if (left.kind !== 'list') left = listNode([left]);
        if (left.kind === 'list') left.items.push(this.#unary());
        continue;
      }
      const operator = this.match(binary)?.toLowerCase();
      if (!operator) return left;
      const method = /^-[ic]?(replace|split|join)$/.exec(operator)?.[1];
      const right = [this.#unary()];
      while ((method || operator === '-f') && this.take(',')) right.push(this.#unary());
      if (method || operator === '-f') left = call(member(left, method ?? 'format'), right, at);
      else left = operation(operators[operator] ?? 'test', left, right[0]!);
    }
  }

  #unary(): Node {
    return this.nested(() => {
      this.skip(true);
      const { at } = this;
      const prefix = this.match(/-[a-z]+\b|[-+!,]{1,2}/iy)?.toLowerCase();
      if (prefix === '-join') return call(member(this.#unary(), 'join'), [text('')], at);
      if (prefix) return prefix === ',' ? this.#unary() : operation('test', this.#unary());
      if (this.source[at] !== '[') return this.#postfix();
      const type = name(this.#type(), at);
      if (this.sees(/::/y)) return this.#postfix(type);
      return this.sees(/ ?[$("'[@\d]/y) ? call(member(type, 'cast'), [this.#unary()], at) : type;
    });
  }

  /** Steps over `[System.IO.File]` or an attribute, and gives the last part of its name: `file`. */
  #type(): string {
    const written = this.match(/\[\s*[\w.]*/y)!;
    while (!this.take(']') && !/\n|^$/.test(this.skip())) {
      if (this.take('(')) this.group(')');
      else if (this.sees(/\[/y)) this.nested(() => this.#type());
      else this.at++;
    }
    return /\w*$/.exec(written.slice(-64))![0].toLowerCase();
  }

  #postfix(node = this.#atom()): Node {
    for (;;) {
      const { at } = this;
      if (this.match(/(?:\??\.|::)(?=[\w$"'(])/y)) {
        const word = this.match(/\w+/y);
        node = { kind: 'member', object: node, key: word ? text(word.toLowerCase()) : this.#atom(), at };
      } else if (node.kind === 'member' && this.match(/\(/y)) {
        const inside = this.group(')');
        node = call(node, inside.kind === 'list' ? inside.items : inside.kind === 'block' ? inside.body : [inside], at);
      } else if (this.match(/\[/y)) node = { kind: 'member', object: node, key: this.group(']'), at };
      else {
        this.match(/\+\+|--(?!\w)/y);
        return node;
      }
    }
  }

  #atom(): Node {
    const from = this.at;
    const opening = this.match(/[$@]?\(|@?\{/y);
    if (opening === '@{') return this.nested(() => this.#hashtable());
    if (opening === '{') return this.#function(from);
    if (opening === '@(') return listNode([{ kind: 'spread', value: this.group(')') }]);
    if (opening) return block([this.group(')')]);
    const number = this.match(/\d+(?:x[\da-f]+|\.\d+)?\w*/iy);
    if (number) return { kind: 'number', value: Number(number) };
    return this.string() ?? this.variable() ?? this.expandable(/[\s;|(){},=\]]/y, false);
  }

  #hashtable(): Node {
    const entries: [Node, Node][] = [];
    while (this.skip(true) !== '' && !this.take('}')) {
      const from = this.at;
      const word = this.match(/[\w.-]+/y);
      const key = word ? text(word.toLowerCase()) : this.#atom();
      if (this.take('=') && this.skip(true)) entries.push([key, this.#statement()]);
      if (this.at === from) this.at++;
    }
    return { kind: 'record', entries };
  }
}
