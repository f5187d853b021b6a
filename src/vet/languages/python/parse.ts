import {
  assign,
  block,
  branch,
  call,
  member,
  name,
  type Node,
  nothing,
  operation,
  type Parsed,
} from '../../../programs/syntax-tree.ts';
import { PythonExpressions } from './expressions.ts';

/** Parses Python 3 into the shared form. It steps over syntax errors, and throws only `TooComplex`. */
export function parsePython(source: string): Parsed {
  const parser = new PythonParser(source);
  return { program: block([...parser.statements(-1), ...parser.asides]), errorAt: parser.errorAt };
}

const augmented = /^(?:\*\*|\/\/|<<|>>|[-+*/%&|^@])=$/;
const startsPattern = /[ \t]+[^\s=.,:][^\n]{0,400}:[ \t]*(?:#[^\n]*)?\n/y;

class PythonParser extends PythonExpressions {
  /** Names that a `global` or `nonlocal` statement has named. */
  readonly #outer = new Set<string>();
  /** Whether a decorator has made the next function a command, whose parameters are the script's arguments. */
  #isCommand = false;

  /** The statements that are indented further than `indent`. */
  statements(indent: number): Node[] {
    const body: Node[] = [];
    while (!this.is('end') && this.indent > indent) this.#line(body);
    return body;
  }

  #line(body: Node[]): void {
    while (!this.is('end')) {
      if (this.is('newline')) return void this.next();
      if (this.take(';')) continue;
      const { start } = this;
      const compound = this.#compound();
      if (compound) return void body.push(compound);
      body.push(this.#simple());
      if (!this.atLineEnd) this.fail();
      if (this.start === start) this.next();
    }
  }

  #suite(indent: number): Node[] {
    this.enter();
    if (!this.take(':')) this.fail();
    const body: Node[] = [];
    if (!this.is('newline')) this.#line(body);
    else if (this.next()) return this.leave(this.statements(indent));
    return this.leave(body);
  }

  #compound(): Node | undefined {
    if (!this.is('name')) return undefined;
    const { indent, start } = this;
    this.take('async');
    const keyword = this.text;
    switch (keyword) {
      case 'match':
      case 'case':
        startsPattern.lastIndex = this.end;
        return startsPattern.test(this.source) ? this.#conditional(indent) : undefined;
      case 'if':
      case 'elif':
      case 'else':
      case 'while':
      case 'try':
      case 'except':
      case 'finally':
        return this.#conditional(indent);
      case 'for': {
        this.next();
        const target = this.targets();
        this.take('in');
        return { kind: 'each', target, source: this.expressions(), body: branch(this.#suite(indent)) };
      }
      case 'with': {
        this.next();
        const head: Node[] = [];
        do head.push(this.#withItem());
        while (this.take(','));
        return block([...head, ...this.#suite(indent)]);
      }
      case 'def': {
        this.next();
        const target = name(this.next());
        if (this.text === '[') this.expression(10);
        const parameters = this.take('(') ? this.parameters(')') : [];
        if (this.take('->')) this.aside();
        const given = this.#isCommand && parameters.map(() => member({ kind: 'import', module: 'sys' }, 'argv'));
        this.#isCommand = false;
        const body = block(this.#suite(indent));
        const definition = assign(target, { kind: 'function', parameters, body, size: this.start - start });
        if (given) this.asides.push(call(target, given, start));
        return definition;
      }
      case 'class': {
        this.next();
        const head = this.expression();
        const methods = this.#suite(indent).map((node): [string, Node] =>
          node.kind === 'assign' && node.target.kind === 'name' ? [node.target.name, node.value] : ['', node],
        );
        return assign(head.kind === 'call' ? head.callee : head, {
          kind: 'class',
          methods,
          bases: head.kind === 'call' ? head.args : [],
        });
      }
    }
    return undefined;
  }

  #conditional(indent: number): Node {
    this.next();
    const head = this.text === ':' ? nothing : operation('test', this.expressions());
    if (this.take('as')) this.next();
    return branch([head, ...this.#suite(indent)]);
  }

  /** In `with (a as b, c as d):` the list's items are `a`, `as`, `b` and so on, since `as` is read as a name there. */
  #withItem(): Node {
    const { errorAt } = this;
    const value = this.expression();
    if (this.take('as')) return assign(this.expression(), value);
    if (value.kind !== 'list') return value;
    this.errorAt = errorAt;
    const { items } = value;
    return block(
      items.map((item, at) =>
        item.kind === 'name' && item.name === 'as' ? assign(items[at + 1] ?? nothing, items[at - 1] ?? nothing) : item,
      ),
    );
  }

  #simple(): Node {
    const at = this.start;
    switch (this.text) {
      case 'import':
        return this.#imports(undefined);
      case 'from':
        this.next();
        return this.#imports(this.#dottedName());
      case 'return':
        this.next();
        return this.atLineEnd ? nothing : { kind: 'return', value: this.expressions() };
      case 'global':
      case 'nonlocal':
        while (!this.atLineEnd) this.#outer.add(this.next());
        return nothing;
      case 'raise':
      case 'assert':
      case 'del': {
        this.next();
        const operands = this.atLineEnd ? [] : [this.expressions()];
        return operation('test', ...operands, this.take('from') ? this.expression() : nothing);
      }
      case '@': {
        this.next();
        const decorator = this.expression();
        this.#isCommand ||= /^@(click\.|\w+\.command\b)/.test(this.source.slice(at, at + 40));
        return decorator;
      }
      case '!':
      case '%':
        return this.#notebookCommand(at);
    }
    const targets = [this.expressions()];
    if (this.take(':') && !this.atLineEnd) this.aside();
    if (augmented.test(this.text)) {
      const operator = this.next().slice(0, -1);
      return this.#assign(targets[0]!, { kind: 'operation', operator, operands: [targets[0]!, this.expressions()] });
    }
    while (this.take('=')) targets.push(this.expressions());
    return targets.reduceRight((value, target) => this.#assign(target, value));
  }

  #assign(target: Node, value: Node): Node {
    return assign(target, value, target.kind === 'name' && this.#outer.has(target.name));
  }

  /** A notebook hands a line that starts with `!` or `%pip` to the shell. */
  #notebookCommand(at: number): Node {
    const lineEnd = this.source.indexOf('\n', at);
    this.end = lineEnd < 0 ? this.source.length : lineEnd;
    const line = this.source.slice(at, this.end);
    this.next();
    if (!/^(!|%(pip|conda|sx|system) )/.test(line)) return nothing;
    const command: Node = { kind: 'text', value: line.replace(/^(!+|%(sx |system )?)/, '') };
    return call(member({ kind: 'import', module: 'os' }, 'system'), [command], at);
  }

  #dottedName(): string {
    let dotted = '';
    while (
      this.text === '.' ||
      this.text === '...' ||
      (this.is('name') && this.text !== 'import' && /(^|\.)$/.test(dotted.slice(-1)))
    )
      dotted += this.next();
    return dotted;
  }

  #imports(from: string | undefined): Node {
    const bindings: Node[] = [];
    this.take('import');
    if (from && this.take('*')) return { kind: 'import-all', module: from };
    this.take('(');
    while (this.is('name')) {
      const at = this.start;
      const dotted = this.#dottedName();
      const alias = this.take('as') ? this.next() : undefined;
      const module = from ?? (alias ? dotted : dotted.split('.')[0]!);
      const value: Node = { kind: 'import', module };
      bindings.push(assign(name(alias ?? (from ? dotted : module)), from ? member(value, dotted, at) : value));
      if (!this.take(',')) break;
    }
    this.take(')');
    return block(bindings);
  }
}
