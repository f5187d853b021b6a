import { spellingVariable, type Translation } from '../shell/command.ts';
import { type Node, TooComplex } from '../syntax-tree.ts';
import {
  type Argument,
  constantArgument,
  environmentName,
  itemsOf,
  joined,
  madeOf,
  runTimeValue,
  shellLine,
  usualFolder,
} from './argument.ts';
import { batchAsPowerShell } from './batch.ts';
import { type Equivalent, equivalentOf } from './cmdlets.ts';
import { equivalentOfMethod, propertyOf } from './dotnet.ts';
import { parsePowerShell } from './parse.ts';

/**
 * Rewrites PowerShell as POSIX shell that reaches the same files, hosts and programs, so that `readShell` and the one
 * table of programs judge both. The result is only ever read. It never throws.
 *
 * @example powerShellAsShell('gc $env:USERPROFILE\\.netrc').shell // cat -- '~/.netrc', and how it was spelled
 */
export function powerShellAsShell(source: string): Translation {
  const writer = new ShellWriter(source.length);
  try {
    return { shell: writer.script(source), unclear: [...writer.unclear] };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { shell: '', unclear: ['it is nested too deeply or expands too far'] };
  }
}

/** PowerShell takes typographic quotes and dashes for the plain ones, and a lone carriage return for a line's end. */
const lookAlikes: [RegExp, string][] = [
  [/\r\n?/g, '\n'],
  [/[\u2018-\u201b]/g, "'"],
  [/[\u201c-\u201e]/g, '"'],
  [/(?<=\s)[\u2013-\u2015](?=[a-z])/gi, '-'],
];
const knownVariables = new Map([
  ['$home', constantArgument('~')],
  ['$pwd', { shell: '"$PWD"' }],
  ['$profile', constantArgument('~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1')],
  ['$null', constantArgument('/dev/null')],
]);
const modulePrefix = /^microsoft\.powershell\.\w+\\/;
const programEnding = /\.(exe|com)$|(?<=^[^/\\]+)\.(cmd|bat)$/i;
const joinedValue = /^(-[a-z]\w*:)(.+)/is;
const changesFolder = /^(cd|popd)\b/;
const givesNoContent = /^(length|count)$/;
const deepestEvaluation = 8;

type Outcome = Pick<Equivalent, 'shell' | 'value' | 'paths'>;

class ShellWriter {
  readonly unclear = new Set<string>();
  /** The statements of the block that is being written. */
  #lines: string[] = [];
  /** A substitution is a subshell there, and none here, so what it changed is forgotten after it. */
  #changed: string[] = [];
  /** Variables that hold what a shell's cannot: arrays, hashtables, files and script blocks. */
  readonly #structured = new Map<string, Argument>();
  /** Those that the block which is being written has set. */
  #remembered: string[] = [];
  readonly #exported = new Set<string>();
  readonly #blocks = new Set<string>();
  #budget: number;
  #evaluations = 0;

  constructor(size: number) {
    this.#budget = 200_000 + size * 64;
  }

  script(source: string): string {
    const { program, errorAt } = parsePowerShell(
      lookAlikes.reduce((text, [from, to]) => text.replace(from, to), source),
    );
    if (errorAt !== undefined) this.unclear.add('it is not valid PowerShell');
    return this.#block(() => this.#statement(program));
  }

  #block(write: () => void): string {
    const [lines, remembered] = [this.#lines, this.#remembered];
    [this.#lines, this.#remembered] = [[], []];
    write();
    const text = this.#lines.join('\n') || ':';
    // The block may not have run, so what it set is only one of the values that a variable may have.
    for (const name of this.#remembered) {
      const value = this.#structured.get(name);
      if (value) this.#structured.set(name, { ...runTimeValue, paths: value.paths ?? value.items });
    }
    [this.#lines, this.#remembered] = [lines, remembered];
    return this.#spend(text);
  }

  #spend(text: string): string {
    if ((this.#budget -= text.length) < 0) throw new TooComplex();
    return text;
  }

  #statement(node: Node): void {
    const nested = (body: Node[]) => this.#block(() => body.forEach((each) => this.#statement(each)));
    if (node.kind === 'block' && node.branch) this.#lines.push(`if :; then\n${nested(node.body)}\nfi`);
    else if (node.kind === 'block') for (const each of node.body) this.#statement(each);
    else if (node.kind === 'return') this.#statement(node.value);
    else if (node.kind === 'assign') this.#assign(node.target, node.value);
    else if (node.kind === 'each') {
      const source = this.#value(node.source);
      const name = node.target.kind === 'name' ? node.target.name : '$_';
      const head = shellLine('for', variableFor(name), 'in', source);
      this.#remember(
        name,
        source.items?.length === 1 ? source.items[0]! : { ...runTimeValue, paths: source.paths ?? source.items },
      );
      this.#lines.push(`${head}; do\n${nested([node.body])}\ndone`);
    } else {
      const { shell, value } = this.#run(node);
      const line =
        shell ?? (value && shellLine(node.kind === 'operation' && node.operator === 'test' ? ':' : 'echo', value));
      if (line) this.#lines.push(line);
    }
  }

  #assign(target: Node, source: Node): void {
    const value = this.#value(source);
    const inEnvironment = target.kind === 'member' && environmentKey(target);
    if (inEnvironment) {
      this.#exported.add(inEnvironment);
      this.#lines.push(`export ${inEnvironment}=${value.shell}`);
    } else if (target.kind === 'name') {
      if (source.kind === 'function') this.#blocks.add(target.name);
      else this.#blocks.delete(target.name);
      this.#remember(target.name, value);
      this.#lines.push(`${variableFor(target.name)}=${value.shell}`);
      this.#changed.push(`unset ${variableFor(target.name)}`);
    } else {
      const holder = target.kind === 'member' && target.object.kind === 'name' && target.object.name;
      const key = target.kind === 'member' ? this.#value(target.key).text?.toLowerCase() : undefined;
      const table = holder && this.#structured.get(holder);
      if (table && table.entries && key) {
        const entries = [...table.entries, [key, value] as [string, Argument]];
        for (const [, { shell }] of entries) this.#spend(shell);
        this.#remember(holder, recordOf(entries));
      }
      if (target.kind === 'list')
        for (const item of target.items) this.#assign(item, { kind: 'name', name: '$', at: 0 });
      this.#lines.push(shellLine(':', value));
    }
  }

  #remember(name: string, value: Argument): void {
    this.#remembered.push(name);
    if (value.items || value.entries || value.paths) this.#structured.set(name, value);
    else this.#structured.delete(name);
  }

  /** What a command or call does, or else the value of an expression. */
  #run(node: Node): Outcome {
    if (node.kind === 'command') return this.#command(node);
    if (node.kind !== 'call' || node.callee.kind !== 'member') return { value: this.#value(node) };
    const { object, key } = node.callee;
    const method = this.#value(key).text?.toLowerCase();
    const on = object.kind === 'name' && !object.name.startsWith('$') ? object.name : this.#value(object);
    const args = node.args.map((each) => this.#value(each));
    if (method === undefined) return this.#follow({ unclear: 'the method is chosen at run time' });
    const isBlock = object.kind === 'function' || (object.kind === 'name' && this.#blocks.has(object.name));
    return isBlock ? { value: madeOf(args) } : this.#follow(equivalentOfMethod(on, method, args));
  }

  #command({ words: [head, ...words], input }: Node & { kind: 'command' }): Outcome {
    const before = input && this.#run(input);
    const piped = before && this.#outputOf(before);
    const feeder = before && (before.shell ?? shellLine('echo', before.value));
    // A script block that a pipe feeds sees each item as `$_`.
    if (piped) this.#remember('$_', { ...runTimeValue, paths: piped.paths });
    const program = head ? this.#value(head) : runTimeValue;
    const args = words.flatMap((word) => this.#arguments(word));
    const isBlock = head?.kind === 'function' || (head?.kind === 'name' && this.#blocks.has(head.name));
    const name = program.text?.toLowerCase().replace(modulePrefix, '') ?? '';
    const isSilencer = name === 'out-null' || (name === 'out-file' && args[0] === knownVariables.get('$null'));
    if (isSilencer && before) return before;

    const found = isBlock ? { shell: shellLine(':', args) } : this.#cmdlet(name, args, piped);
    const own = this.#follow(found ?? { starts: [program, ...args.flatMap(rejoined)] });
    if (own.shell && found && !found.evaluates && !found.starts)
      own.shell = `${spellingVariable}=${constantArgument(spellingOf(program, args)).shell} ${own.shell}`;
    if (changesFolder.test(found?.shell ?? '')) {
      this.#changed.push('popd');
      if (feeder) this.unclear.add('it changes folder in a pipeline');
    }
    if (!feeder) return own;
    return { shell: `${feeder} | ${own.shell ?? shellLine('echo', own.value)}`, paths: own.paths };
  }

  #cmdlet(name: string, args: Argument[], input: Argument | undefined): Equivalent | undefined {
    if (name !== 'new-object') return equivalentOf(name, args, input);
    const [type, ...rest] = itemsOf(args).filter(({ text }) => !text?.startsWith('-'));
    return equivalentOfMethod(type?.text?.toLowerCase().replace(/\[.*/, '').split('.').at(-1) ?? '', 'new', rest);
  }

  #follow({ unclear, evaluates, starts, ...rest }: Equivalent): Outcome {
    if (unclear) this.unclear.add(unclear);
    if (evaluates) return { shell: this.#evaluate(evaluates) };
    if (!starts) return rest.shell || rest.value ? rest : { value: runTimeValue };
    const [program = runTimeValue, ...args] = itemsOf(starts);
    const plain = program.text?.replace(programEnding, '');
    const name = plain === undefined ? program : constantArgument(/[/\\.]/.test(plain) ? plain : plain.toLowerCase());
    if (args.some(({ text }) => text === '--%')) this.unclear.add('it passes the rest of the line on unparsed');
    const batch = name.text === 'cmd' ? batchAsPowerShell(args) : undefined;
    return { shell: batch ? this.#evaluate(batch) : shellLine(name, args, rest.shell) };
  }

  #evaluate(code: Argument): string {
    if (code.text === undefined) return shellLine('eval', madeOf([code]));
    if (++this.#evaluations > deepestEvaluation) throw new TooComplex();
    const script = this.script(code.text);
    this.#evaluations--;
    return `{\n${script}\n}`;
  }

  /** `@options` stands for its entries or items, and `-Path:x` for two words. */
  #arguments(node: Node): Argument[] {
    if (node.kind === 'spread') {
      const value = this.#value(node.value);
      return value.entries?.flatMap(([key, each]) => [constantArgument(`-${key}:`), each]) ?? itemsOf([value]);
    }
    const [first, ...rest] = node.kind === 'operation' && node.operator === 'concat' ? node.operands : [node];
    const [, name, start = ''] = (first?.kind === 'text' && joinedValue.exec(`${first.value} `)) || [];
    if (!name || (start === ' ' && rest.length === 0)) return [this.#value(node)];
    const value = joined([constantArgument(start.slice(0, -1)), ...rest.map((each) => this.#value(each))]);
    return [constantArgument(name), value];
  }

  #value(node: Node): Argument {
    const value = this.#valueOf(node);
    for (const { shell } of [value, ...(value.items ?? []), ...(value.paths ?? [])]) this.#spend(shell);
    return value;
  }

  #valueOf(node: Node): Argument {
    const all = (nodes: Node[]) => nodes.map((each) => this.#value(each));
    switch (node.kind) {
      case 'text':
      case 'number':
        return constantArgument(String(node.value));
      case 'name':
        return (
          this.#structured.get(node.name) ??
          knownVariables.get(node.name) ?? { shell: `"\${${variableFor(node.name)}}"` }
        );
      case 'member':
        return this.#member(node);
      case 'spread':
        return this.#value(node.value);
      case 'list': {
        const items = itemsOf(all(node.items));
        return { ...(items.length === 1 ? items[0]! : madeOf(items)), items };
      }
      case 'record':
        return recordOf(node.entries.map(([key, value]) => [(key && this.#value(key).text) || '', this.#value(value)]));
      case 'operation': {
        const operands = all(node.operands);
        if (node.operator === 'test') return withoutContent(operands);
        if (node.operator !== 'concat' && node.operator !== '+') return madeOf(operands);
        return operands[0]!.items ? { ...madeOf(operands), items: itemsOf(operands) } : joined(operands);
      }
      case 'function': {
        // It may run at any time, any number of times, and its parameters hide the variables of their names.
        const names = node.parameters.flatMap(({ target }) =>
          target.kind === 'name' && target.name !== '$_' ? target.name : [],
        );
        const body = this.#block(() => {
          for (const name of names) this.#assign({ kind: 'name', name, at: 0 }, { kind: 'name', name: '$', at: 0 });
          for (const { fallback } of node.parameters) if (fallback) this.#statement(fallback);
          this.#statement(node.body);
        });
        this.#lines.push(`while :; do\n${body}\ndone`);
        return runTimeValue;
      }
      case 'command':
      case 'call':
        return this.#substituted(() => this.#run(node));
      default:
        if (node.kind === 'block' && node.body.length === 1 && !node.branch) return this.#value(node.body[0]!);
        return this.#substituted(() => ({ shell: this.#block(() => this.#statement(node)) }));
    }
  }

  #member(node: Node & { kind: 'member' }): Argument {
    const variable = environmentKey(node);
    if (variable) {
      const folder = this.#exported.has(variable) ? undefined : usualFolder(variable);
      return folder === undefined ? { shell: `"\${${variable}}"` } : constantArgument(folder);
    }
    const [object, key] = [this.#value(node.object), this.#value(node.key)];
    const name = key.text?.toLowerCase();
    if (name === undefined) return madeOf([object, key]);
    const known = object.entries?.findLast(([each]) => each === name)?.[1];
    return known ?? (givesNoContent.test(name) ? withoutContent([object]) : propertyOf(object, name));
  }

  #substituted(run: () => Outcome): Argument {
    const outer = this.#changed;
    this.#changed = [];
    const output = this.#outputOf(run());
    for (const line of new Set(this.#changed)) this.#lines.push(line);
    this.#changed = outer;
    return output;
  }

  #outputOf({ shell, value = runTimeValue, paths }: Outcome): Argument {
    if (shell === undefined) return { ...value, paths: value.paths ?? itemsOf([value]) };
    return { shell: `"$(\n${shell}\n)"`, paths };
  }
}

const variableFor = (name: string) => `ps_${name.slice(1).replace(/\W/g, '_')}`;

function environmentKey({ object, key }: Node & { kind: 'member' }): string | undefined {
  return object.kind === 'name' && object.name === '$env' && key.kind === 'text'
    ? environmentName(key.value)
    : undefined;
}

function recordOf(entries: [string, Argument][]): Argument {
  return { ...madeOf(entries.map(([, value]) => value)), entries };
}

/** The values are worked out, and the result holds none of them. */
function withoutContent(values: Argument[]): Argument {
  return { shell: `"$(${shellLine(':', values)})"` };
}

/** A program gets `-Dkey:value` whole, though it was split for a cmdlet. */
function rejoined(argument: Argument, index: number, all: Argument[]): Argument[] {
  const isName = (each?: Argument) => /^-[a-z]\w*:$/i.test(each?.text ?? '');
  if (isName(all[index - 1])) return [];
  return [isName(argument) && all[index + 1] ? joined([argument, all[index + 1]!]) : argument];
}

function spellingOf(program: Argument, args: Argument[]): string {
  return [program, ...itemsOf(args)].map(({ text }) => text?.replace(/['"\n|;^+]/g, '') ?? '*').join(' ');
}
