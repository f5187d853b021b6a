import { posix } from 'node:path';
import { hole, baseName, isDynamic } from '../../programs/shell/word.ts';
import { TooComplex } from '../../programs/syntax-tree.ts';
import { groupBy } from '../../text/order.ts';
import { type CodeAnalysis, type CodeUnit, isExample, type Language } from '../code-unit.ts';
import { followLines, passOverText } from '../languages/other/text-pass.ts';
import { codeTooComplex } from '../rules/unparsed-code.ts';
import type { Frame, Frontend, CodeInput, SkillAnalysis } from './frame.ts';
import { Holes, withoutHoles } from './holes.ts';
import { CodeLedger } from './ledger.ts';
import { VariableScope } from './scope.ts';

const deepestInterpreter = 12;
const mostStarts = 5;
const steps = { forSkill: 200_000, forUnit: 200, forCharacter: 6 };
/** Each takes some hundreds of bytes in a syntax tree. Counting tokens lets a file with a lot of embedded data through. */
const mostTokens = 400_000;
const shellFunction = /^[ \t]{0,16}(?:function[ \t]+([\w-]{1,64})|([\w-]{1,64}) ?\(\)\s{0,4}[{(])/gm;

export const frontends: Partial<Record<Language, Frontend>> = {};
/** Its message is the language. */
export class FrontendNotLoaded extends Error {}

/** The code of one skill, followed as a whole. */
export class SkillCode implements SkillAnalysis {
  readonly ledger = new CodeLedger();
  readonly written = new Map<string, string>();
  readonly unpacked: SkillAnalysis['unpacked'] = [];
  readonly clones: SkillAnalysis['clones'] = [];
  depth = 0;

  readonly #holes = new Holes();
  readonly #scripts: Map<string, CodeUnit[]>;
  readonly #frames = new Map<CodeUnit, Map<string, Frame>>();
  /** The fences of one file go on from each other, so they share their variables. */
  readonly #exampleScopes = new Map<string, VariableScope>();
  readonly #tasks: [Frame, () => void][] = [];
  readonly #units: CodeUnit[];
  #functions: Set<string> | undefined;
  #steps = steps.forSkill;
  #interpreters = 0;

  constructor(units: CodeUnit[]) {
    this.#units = units;
    const scripts = units.filter((unit) => !isExample(unit));
    this.#scripts = groupBy(scripts, ({ file }) => baseName(file));
    for (const { text } of units) this.#steps += steps.forUnit + text.length * steps.forCharacter;
  }

  analyse(units: CodeUnit[]): CodeAnalysis {
    for (const unit of units) this.#follow(unit, {});
    for (const [at, task] of this.#tasks) this.#guarded(at, task);
    return this.ledger.analysis([...this.#scripts.values()].flat());
  }

  spend(count: number): void {
    if ((this.#steps -= count) < 0) throw new TooComplex();
  }

  get isIndirect(): boolean {
    return this.#interpreters > 0;
  }

  hasFile(name: string): boolean {
    return this.#scripts.has(name);
  }

  hasFunction(name: string): boolean {
    this.#functions ??= new Set(
      this.#units
        .filter(({ language }) => language === 'shell')
        .flatMap(({ text }) => Array.from(text.matchAll(shellFunction), ([, keyed, bare]) => (keyed ?? bare)!)),
    );
    return this.#functions.has(name);
  }

  later(at: Frame, task: () => void): void {
    this.#tasks.push([at, task]);
  }

  runText(from: Frame, language: Language, text: string, given: CodeInput = {}): string {
    this.spend(10 + (text.length >> 2));
    if (++this.#interpreters > deepestInterpreter) throw new TooComplex();
    const line = from.lineOf(from.position);
    const lineOf = given.line === undefined ? () => line : (inner: number) => given.line! + inner - 1;
    const at = this.#frame(from.unit, language, lineOf, { args: hole, ...given });
    if (followText(at, text, false).isMissed)
      this.ledger.unparsed(
        at.unit,
        `it holds ${language === 'other' ? 'code in a language that has no parser here' : 'code with a syntax error'}`,
      );
    this.#interpreters--;
    return at.output;
  }

  runFile(from: Frame, paths: string[], given: CodeInput = {}): Frame | undefined {
    for (const path of paths) {
      const named = this.#scripts.get(baseName(path));
      if (!named) continue;
      this.spend(named.length >> 2);
      const beside = posix.join(posix.dirname(from.unit.file), path);
      const tail = `/${path.replace(/^(\.{1,2}\/)+/, '')}`;
      const unit =
        named.find(({ file }) => file === beside) ??
        named.find(({ file }) => tail.endsWith(`/${file}`) || `/${file}`.endsWith(tail));
      const found = unit ?? (path.includes('<') || isDynamic(path) ? named[0] : undefined);
      if (found) this.ledger.scripts.of(from.unit.file).uses.add(found.file);
      if (!found || found === from.unit || this.#interpreters > deepestInterpreter / 2) continue;
      this.#interpreters++;
      const at = this.#follow(found, given);
      this.#interpreters--;
      if (given.scope) for (const [name, value] of at.scope.values) given.scope.values.set(name, value);
      return at;
    }
    return undefined;
  }

  /** Follows a unit once, and again for each mix of secrets or downloads that another unit starts it with. */
  #follow(unit: CodeUnit, { args = '', input = '' }: CodeInput): Frame {
    const holes = this.#holes;
    const given = { args: holes.without(args, 'argument'), input: holes.without(input, 'argument') };
    const key = given.args + given.input;
    const frames = this.#frames.get(unit) ?? new Map<string, Frame>();
    this.#frames.set(unit, frames);
    const known = frames.get(key) ?? (frames.size >= mostStarts ? [...frames.values()][0] : undefined);
    if (known) return known;

    const scopeKey = `${unit.file} ${unit.language.replace('typescript', 'javascript')}`;
    const scope = (isExample(unit) && this.#exampleScopes.get(scopeKey)) || new VariableScope();
    if (isExample(unit)) this.#exampleScopes.set(scopeKey, scope);
    const lineOf = (line: number) => unit.line + line - 1;
    const at = this.#frame(unit, unit.language, lineOf, {
      ...given,
      args: holes.blur(given.args + holes.tainted('argument')),
      scope,
    });
    frames.set(key, at);
    // Only a shell reads a lone carriage return as part of a word.
    const plain = withoutHoles(unit.text).replace(/^\ufeff/, '');
    const text = plain.includes('\r') ? plain.replace(unit.language === 'shell' ? /\r\n/g : /\r\n?/g, '\n') : plain;
    const finished = this.#guarded(at, () => {
      if (followText(at, text, isExample(unit)).isWhole) return;
      const hasParser = unit.language !== 'other' && unit.language !== 'batch';
      this.ledger.unparsed(unit, hasParser ? 'it has a syntax error' : 'its language has no parser here');
    });
    if (!finished) {
      this.ledger.unparsed(unit, 'it is too large or too deeply nested to follow');
      this.#guarded(at, () => followLines({ ...at, lineOf }, text));
    }
    return at;
  }

  #frame(
    unit: CodeUnit,
    language: Language,
    lineOf: Frame['lineOf'],
    { args = hole, input = hole, scope = new VariableScope() }: CodeInput,
  ): Frame {
    const frontend = frontends[language];
    if (!frontend) throw new FrontendNotLoaded(language);
    return {
      skill: this,
      holes: this.#holes,
      unit,
      language,
      frontend,
      position: 1,
      lineOf,
      scope,
      declared: new Set(),
      args,
      input,
      output: '',
    };
  }

  /** Runs a task, and tells whether it stayed within the limits. */
  #guarded(at: Frame, task: () => void): boolean {
    const [depth, interpreters] = [this.depth, this.#interpreters];
    try {
      task();
      return true;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      [this.depth, this.#interpreters] = [depth, interpreters];
      this.ledger.finding(at, codeTooComplex, 'The code is too large or too deeply nested to follow to its end');
      return false;
    }
  }
}

/** `isMissed` if part of it was not parsed, and holds something that could matter. */
function followText(at: Frame, text: string, isExample: boolean): { isWhole: boolean; isMissed: boolean } {
  if (hasTooManyTokens(text)) throw new TooComplex();
  const { lineOf } = at;
  const isWhole = at.frontend.follow(at, text, isExample) === 'all';
  return { isWhole, isMissed: !isWhole && at.language !== 'batch' && passOverText({ ...at, lineOf }, text) };
}

function hasTooManyTokens(text: string): boolean {
  const token = /\w+|[^\w \t]/g;
  let count = 0;
  while (text.length > mostTokens && count <= mostTokens && token.test(text)) count++;
  return count > mostTokens;
}
