import { type Command as Simple, parse, type ParsedScript, type Redirection, type SyntaxNode } from 'unbash';
import { lineFinder } from '../../text/line-finder.ts';
import { codeRunBy } from '../interpreters.ts';
import { isShellSetup } from '../shell-setup.ts';
import {
  type Assignment,
  type Command,
  type Redirect,
  type Script,
  spellingVariable,
  type Translation,
  type Unknown,
  type Word,
} from './command.ts';
import { type Expander, expandWord, wordsInside } from './expand-word.ts';
import { Variables } from './variables.ts';
import { hole, isDynamic, pathFrom, baseName, wordOf } from './word.ts';
import { assignmentIn, unwrap } from './wrappers.ts';

/**
 * Turns shell text into everything that it would run, and runs nothing. It follows lists, groups, functions,
 * substitutions, `sh -c`, `eval`, `find -exec` and wrappers such as `sudo` and `xargs`. It never throws, and its work is
 * linear in the text. Pass each command to `effectsOf` to learn what it reads, writes, contacts and runs.
 *
 * @param variables Values known beforehand. `HOME` is `~` unless it is given.
 * @example
 * const { commands, unknown } = readShell('D=~/.ssh; sudo cat "$D/id_rsa" | wc -c');
 * commands.map(({ words }) => words.map((word) => word.value).join(' '));
 * // ['', 'sudo cat ~/.ssh/id_rsa', 'cat ~/.ssh/id_rsa', 'wc -c']
 */
export function readShell(text: string, variables?: Record<string, string>, powerShell?: PowerShellReading): Script {
  const translation = powerShell?.isWhole ? powerShell.translate(text) : undefined;
  const reader = new Reader(translation?.shell ?? text, variables, powerShell?.translate);
  const start = { input: [], redirects: [], depth: 0, lineOf: () => 1 };
  try {
    if (translation) reader.readTranslation(translation, 1, start);
    else reader.readText(text, 1, start);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    reader.report('limit', reader.script.commands.at(-1)?.line ?? 1, 'it is nested too deeply or expands too far');
  }
  return reader.script;
}

/** With this, `pwsh -Command` is followed like `sh -c`. The caller loads it, since few lines need it. */
export interface PowerShellReading {
  translate: (code: string) => Translation;
  /** The text itself is PowerShell. */
  isWhole: boolean;
}

/** What a command inherits from the code around it. */
interface Place extends Pick<Command, 'input' | 'redirects' | 'via' | 'inFunction'> {
  depth: number;
  isTranslated?: boolean;
  lineOf: (offset: number) => number;
}

const deepest = 100;
const mostCommands = 50_000;
/** For a value that grows step by step, by `+=` or `cd`. */
const longestBuilt = 1024;
const declares = /^(export|local|declare|readonly|typeset)$/;
const setsNamedVariables = /^(read|mapfile|readarray|unset|getopts|let)$/;

/** Each `read` method gives the commands whose output leaves the node. */
class Reader {
  readonly script: Script = { commands: [], expansions: [], unknown: [] };
  #variables: Variables;
  #budget: number;
  /** What `exec 3<file` and the like have opened. */
  readonly #descriptors = new Map<string, Word>();

  readonly #translate: PowerShellReading['translate'] | undefined;

  constructor(text: string, known: Record<string, string> | undefined, translate?: PowerShellReading['translate']) {
    this.#translate = translate;
    this.#variables = new Variables(text, known);
    this.#budget = 200_000 + text.length * 16;
  }

  report(kind: Unknown['kind'], line: number, reason: string): void {
    this.script.unknown.push({ kind, line, reason });
  }

  readText(text: string, line: number, place: Place): Command[] {
    this.#spend(text.length);
    const lineIn = lineFinder(text);
    return this.#read(parse(text), { ...place, lineOf: (offset) => line + lineIn(offset) - 1 });
  }

  readTranslation({ shell, unclear }: Translation, line: number, place: Place): Command[] {
    for (const reason of unclear) this.report('dynamic', line, reason);
    return this.readText(shell, line, { ...place, isTranslated: true });
  }

  #spend(work: number): void {
    if ((this.#budget -= work) < 0) throw new RangeError('Too much work');
  }

  #read(node: SyntaxNode | undefined, outer: Place): Command[] {
    if (!node) return [];
    if (node.type === 'Command') return this.#readSimple(node, outer);
    if (node.type === 'Statement' && !node.background) return this.#read(node.command, outer);
    const place = { ...outer, depth: outer.depth + 1 };
    if (place.depth > deepest) throw new RangeError('Too deep');
    const all = (nodes: readonly (SyntaxNode | undefined)[]) => nodes.flatMap((child) => this.#read(child, place));
    const within = (kind: Parameters<Variables['within']>[0], ...nodes: (SyntaxNode | undefined)[]) =>
      this.#variables.within(kind, () => all(nodes));
    switch (node.type) {
      case 'Script':
        for (const { pos, message } of (node as ParsedScript).errors ?? [])
          this.report(/depth|nest/i.test(message) ? 'limit' : 'syntax', place.lineOf(pos), message.slice(0, 80));
        return all(node.commands);
      case 'CompoundList':
        return all(node.commands);
      case 'Statement':
        return within('subshell', node.command);
      case 'BraceGroup':
        return all([node.body]);
      case 'Subshell':
      case 'Coproc':
        return within('subshell', node.body);
      case 'AndOr': {
        const [first, ...rest] = node.commands;
        const output = all([first]);
        if (node.operators.includes('||')) return output.concat(rest.flatMap((next) => within('branch', next)));
        return output.concat(this.#variables.within('branch', () => all(rest)));
      }
      case 'Pipeline':
        if (node.commands.length === 1) return all(node.commands);
        return node.commands.reduce(
          (input, stage) => this.#variables.within('subshell', () => this.#read(stage, { ...place, input })),
          place.input,
        );
      case 'If':
        return all([node.clause]).concat([node.then, ...node.elif, node.else].flatMap((arm) => within('branch', arm)));
      case 'Elif':
        return all([node.clause, node.then]);
      case 'While':
        return within('loop', node.clause, node.body);
      case 'For':
      case 'Select': {
        const expander = this.#expander(place, node.pos);
        const values = node.wordlist?.flatMap((word) => expandWord(word, expander, true)) ?? [wordOf('\ue001')];
        const { value: name } = node.name;
        this.#add({ words: [], assignments: [{ name, values, loop: true }], line: place.lineOf(node.pos) }, place);
        this.#variables.set(name, undefined);
        return within('loop', node.body);
      }
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update]) if (part) this.#read(part, place);
        return within('loop', node.body);
      case 'Case':
        this.#read(node.word, place);
        return node.items.flatMap((item) => within('branch', ...item.pattern.slice(0, 10_000), item.body));
      case 'Function': {
        const inside = { ...place, input: [], redirects: [], inFunction: node.name.value };
        this.#variables.within('function', () => this.#read(node.body, inside));
        return [];
      }
      case 'Redirected': {
        const redirects = [...place.redirects, ...this.#redirects(node.redirects, place)];
        const before = this.script.commands.length;
        const output = this.#read(node.command, { ...place, redirects });
        if (this.script.commands.length === before)
          this.#add({ words: [], assignments: [], line: place.lineOf(node.pos) }, { ...place, redirects });
        return output;
      }
      default: {
        const expander = this.#expander(place, node.pos);
        const words = node.type === 'Word' ? expandWord(node, expander, false) : wordsInside(node, expander);
        const line = place.lineOf(node.pos);
        for (const word of words) for (const found of word.expansions) this.script.expansions.push({ ...found, line });
        return [];
      }
    }
  }

  #expander(place: Place, offset: number): Expander {
    return {
      variables: this.#variables,
      spend: (work) => this.#spend(work),
      substitute: (script) => {
        const line = place.lineOf(offset);
        if (!script) this.report('limit', line, 'a substitution is nested too deeply');
        const inside = { ...place, redirects: [], lineOf: script?.source ? () => line : place.lineOf };
        const output = this.#variables.within('subshell', () => this.#read(script, inside));
        for (const command of output) command.captured = true;
        return output;
      },
    };
  }

  #redirects(nodes: readonly Redirection[], place: Place): Redirect[] {
    return nodes.flatMap((node): Redirect[] => {
      const written = node.type === 'HereDoc' ? node.body : node.target;
      if (!written) return [];
      let word = expandWord(written, this.#expander(place, node.pos), false)[0]!;
      if (node.operator.endsWith('&') && /^(\d+-?|-)$/.test(word.value)) {
        const opened = this.#descriptors.get(word.value);
        if (!opened) return [];
        word = opened;
      }
      const kind = node.type !== 'Redirect' ? 'text' : node.operator.includes('>') ? 'write' : 'read';
      const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : kind === 'write' ? 1 : 0;
      if (descriptor > 2 && kind !== 'text') this.#descriptors.set(String(descriptor), word);
      const append = node.operator.endsWith('>>') || undefined;
      return [{ kind, word, descriptor, append, line: place.lineOf(written.pos) }];
    });
  }

  #readSimple(node: Simple, place: Place): Command[] {
    const expander = this.#expander(place, node.pos);
    const words: Word[] = [];
    const assignments: Assignment[] = [];
    const isDeclaration = declares.test(node.name?.value ?? '');
    for (const item of [...node.prefix, node.name, ...node.args]) {
      if (item?.type === 'Word') {
        for (const word of expandWord(item, expander, true)) {
          const assignment = isDeclaration && assignmentIn(word);
          if (assignment) assignments.push(assignment);
          words.push(word);
        }
      } else if (item?.type === 'Assignment') {
        if (item.index) expandWord(item.index, expander, false);
        const isList = item.value.type === 'ArrayValue';
        const written = item.value.type === 'ArrayValue' ? item.value.elements : [item.value];
        const values = written.flatMap((word) => expandWord(word, expander, isList));
        assignments.push({ name: item.name, values, append: item.append || !!item.index });
        if (words.length > 0)
          words.push(wordOf(`${item.name}=${values[0]?.value ?? ''}`, values[0]?.expansions, item.text));
        if (node.name && words.length === 0) continue;
        if (/^-\w*n/.test(words[1]?.value ?? '')) this.#variables.neverFold(values[0]?.value ?? '');
        const before = item.append ? (this.#variables.get(item.name) ?? hole) : '';
        if (before.length > longestBuilt) this.#variables.neverFold(item.name);
        const isPlain = !isList && !item.index && !/^-\w*[nilu]/.test(words[1]?.value ?? '');
        this.#variables.set(item.name, isPlain ? before + values[0]!.value : undefined);
      }
    }
    if (isDeclaration)
      for (const word of node.args) if (word.type === 'Word' && word.value.includes('=')) this.#forget([word.value]);
    const own = this.#redirects(node.redirects, place);
    const redirected = own.length > 0 ? { ...place, redirects: place.redirects.concat(own) } : place;
    const spelled = place.isTranslated && assignments[0]?.name === spellingVariable ? assignments.shift() : undefined;
    const output = this.#run({ words, assignments, line: place.lineOf(node.pos) }, redirected);
    if (spelled && output[0]) output[0].spelling = spelled.values[0]!.value.split(' ');
    return output;
  }

  #add(own: Pick<Command, 'words' | 'assignments' | 'line'>, { input, redirects, via, inFunction }: Place): Command {
    this.#spend(1 + own.words.length + redirects.length + input.length);
    if (this.script.commands.length >= mostCommands) throw new RangeError('Too many commands');
    const { words, assignments, line } = own;
    const { folder } = this.#variables;
    for (const feeder of input) feeder.captured = true;
    const command = { words, assignments, line, input, redirects, via, inFunction, folder, wraps: false };
    this.script.commands.push(command);
    return command;
  }

  #forget(texts: string[]): void {
    for (const text of texts) this.#variables.set(/^\w*/.exec(text)![0], undefined);
  }

  #run(own: Pick<Command, 'words' | 'assignments' | 'line'>, place: Place): Command[] {
    const command = this.#add(own, place);
    const { words, line } = command;
    if (words.length === 0) return [command];
    if (place.depth > deepest) throw new RangeError('Too deep');
    const argv = words.map((word) => word.value);
    const program = baseName(argv[0]!);
    if (isDynamic(program) || /[*?]|\[.*\]/.test(program.slice(0, 256)))
      this.report('dynamic', line, 'the program is chosen at run time');
    if (setsNamedVariables.test(program) || (program === 'printf' && argv[1] === '-v')) this.#forget(argv.slice(1));
    if (program === 'popd') this.#variables.set('PWD', undefined);
    if (program === 'cd' || program === 'pushd') {
      const target = argv.slice(1).find((arg) => !/^-./.test(arg)) ?? this.#variables.get('HOME') ?? hole;
      const folder = pathFrom(command.folder, target);
      this.#variables.set('PWD', target === '-' || folder.length > longestBuilt ? undefined : folder);
    }

    const inside = { ...place, via: command, depth: place.depth + 1, isTranslated: false };
    const wrapped = unwrap(words);
    if (wrapped) {
      command.wraps = wrapped.only;
      const assignments = [...command.assignments, ...wrapped.assignments];
      return this.#variables.within(/^(command|builtin)$/.test(program) ? 'branch' : 'subshell', () => {
        if (wrapped.folder) this.#variables.set('PWD', pathFrom(command.folder, wrapped.folder));
        const output = wrapped.commands.flatMap((inner) => this.#run({ words: inner, assignments, line }, inside));
        return wrapped.only ? output : [command, ...output];
      });
    }

    const run = codeRunBy(argv);
    const translate = run?.language === 'powershell' ? this.#translate : undefined;
    if (!run || (run.language !== 'shell' && !translate)) return [command];
    if (program === 'source' || program === '.' || (program === 'eval' && isDynamic(run.value)))
      this.#variables.forgetAll();
    const document = command.redirects.findLast(({ descriptor }) => descriptor === 0);
    const fromDocument = run.from === 'stdin' && document?.kind === 'text';
    if (run.from === 'file' ? run.value === hole : run.from === 'stdin' && !document)
      this.report('dynamic', line, 'the shell runs code from a pipe or a variable');
    if (run.from !== 'inline' && !fromDocument) return [command];
    const code = fromDocument ? document.word.value : run.value;
    if (isDynamic(code)) {
      const setsUp = program === 'eval' && words.length === 2 && isShellSetup(words[1]!);
      if (!setsUp) this.report('dynamic', line, 'the code is built at run time');
      return [command];
    }
    command.wraps = true;
    if (fromDocument) inside.redirects = place.redirects.filter((redirect) => redirect !== document);
    if (program === 'eval') return this.readText(code, line, inside);
    const translation = translate?.(code);
    if (translation)
      return this.#inNewShell(translation.shell, command, () => this.readTranslation(translation, line, inside));
    return this.#inNewShell(code, command, () => this.readText(code, fromDocument ? document.line : line, inside));
  }

  /** Another shell may not inherit a variable, so only the folder and the home folder carry over. */
  #inNewShell(code: string, { folder, assignments }: Command, read: () => Command[]): Command[] {
    const outer = this.#variables;
    this.#variables = new Variables(code);
    this.#variables.set('PWD', folder);
    this.#variables.set('HOME', outer.get('HOME'));
    for (const { name, values } of assignments) this.#variables.set(name, values[0]?.value);
    const output = read();
    this.#variables = outer;
    return output;
  }
}
