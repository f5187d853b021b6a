import { posix } from 'node:path';
import { hole, baseName } from '../../programs/shell/word.ts';
import { TooComplex } from '../../programs/syntax-tree.ts';
import { groupBy } from '../../text/order.ts';
import type { CodeUnit } from '../code-unit.ts';
import { withoutHoles } from '../languages/escapes.ts';
import { isExample, worthFollowing } from '../languages/javascript/worth-following.ts';
import { passOverText } from '../languages/other/text-pass.ts';
import { followText, type JavaScriptParser } from './follow-text.ts';
import type { Frame, Given, Skill } from './frame.ts';
import { Holes } from './holes.ts';
import { Ledger } from './ledger.ts';
import { Scope } from './scope.ts';
import type { Unpacked } from './unpacked.ts';

const deepestInterpreter = 12;

/** The code of one skill, followed as a whole. */
export class SkillCode implements Skill {
  readonly ledger = new Ledger();
  readonly written = new Map<string, string>();
  readonly unpacked: Unpacked[] = [];
  depth = 0;
  /** Whether it has met JavaScript without having the parser for it. */
  wantsJavaScript = false;

  readonly #holes = new Holes();
  readonly #units: CodeUnit[];
  readonly #parseJavaScript: JavaScriptParser;
  readonly #scripts: Map<string, CodeUnit[]>;
  readonly #frames = new Map<CodeUnit, Map<string, Frame>>();
  /** The fences of one file go on from each other, so they share their variables. */
  readonly #exampleScopes = new Map<string, Scope>();
  readonly #tasks: [Frame, () => void][] = [];
  #steps = 0;
  #interpreters = 0;

  constructor(units: CodeUnit[], parseJavaScript?: JavaScriptParser) {
    this.#units = worthFollowing(units);
    this.wantsJavaScript = !parseJavaScript && this.#units.some(({ language }) => language.endsWith('script'));
    this.#parseJavaScript = parseJavaScript ?? (() => void (this.wantsJavaScript = true));
    const scripts = units.filter((unit) => !isExample(unit));
    this.#scripts = groupBy(scripts, ({ file }) => baseName(file));
    for (const unit of units) this.#steps += 200 + unit.text.length * 6;
    this.#steps += 200_000;
  }

  analyse(): void {
    for (const unit of this.#units) if (!this.wantsJavaScript) this.#follow(unit, {});
    if (this.wantsJavaScript) return;
    for (const [at, task] of this.#tasks) this.#guarded(at, task);
  }

  spend(steps: number): void {
    if ((this.#steps -= steps) < 0) throw new TooComplex();
  }

  hasFile(name: string): boolean {
    return this.#scripts.has(name);
  }

  later(at: Frame, task: () => void): void {
    this.#tasks.push([at, task]);
  }

  runText(from: Frame, language: Frame['language'], text: string, given: Given = {}): string {
    this.spend(10 + (text.length >> 2));
    if (++this.#interpreters > deepestInterpreter) throw new TooComplex();
    const line = from.lineOf(from.position);
    const lineOf = given.line === undefined ? () => line : (inner: number) => given.line! + inner - 1;
    const at = this.#frame(from.unit, language, lineOf, { args: hole, ...given });
    followText(at, text, false, this.#parseJavaScript);
    this.#interpreters--;
    return at.output;
  }

  runFile(from: Frame, paths: string[], given: Given = {}): Frame | undefined {
    for (const path of paths) {
      const named = this.#scripts.get(baseName(path));
      if (!named) continue;
      this.spend(named.length >> 2);
      const beside = posix.join(posix.dirname(from.unit.file), path);
      const tail = `/${path.replace(/^(\.{1,2}\/)+/, '')}`;
      const unit =
        named.find(({ file }) => file === beside) ??
        named.find(({ file }) => tail.endsWith(`/${file}`) || `/${file}`.endsWith(tail));
      const found = unit ?? (/[<\ue000-\uf8ff]/.test(path) ? named[0] : undefined);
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
  #follow(unit: CodeUnit, { args = '', input = '' }: Given): Frame {
    const holes = this.#holes;
    const given = { args: holes.without(args, 'argument'), input: holes.without(input, 'argument') };
    const key = given.args + given.input;
    const frames = this.#frames.get(unit) ?? new Map<string, Frame>();
    this.#frames.set(unit, frames);
    const known = frames.get(key) ?? (frames.size > 4 ? [...frames.values()][0] : undefined);
    if (known) return known;

    const scopeKey = `${unit.file} ${unit.language.replace('typescript', 'javascript')}`;
    const scope = (isExample(unit) && this.#exampleScopes.get(scopeKey)) || new Scope();
    if (isExample(unit)) this.#exampleScopes.set(scopeKey, scope);
    const lineOf = (line: number) => unit.line + line - 1;
    const at = this.#frame(unit, unit.language, lineOf, {
      ...given,
      args: holes.blur(given.args + holes.tainted('argument')),
      scope,
    });
    frames.set(key, at);
    // Only a shell reads a lone carriage return as part of a word.
    const text = withoutHoles(unit.text)
      .replace(unit.language === 'shell' ? /\r\n/g : /\r\n?/g, '\n')
      .replace(/^\ufeff/, '');
    const finished = this.#guarded(at, () => {
      const reason = followText(at, text, isExample(unit), this.#parseJavaScript);
      if (reason) this.ledger.unparsed(unit, reason);
    });
    if (!finished) {
      this.ledger.unparsed(unit, 'it is too large or too deeply nested to follow');
      this.#guarded(at, () => passOverText({ ...at, lineOf }, text));
    }
    return at;
  }

  #frame(
    unit: CodeUnit,
    language: Frame['language'],
    lineOf: Frame['lineOf'],
    { args = hole, input = hole, scope = new Scope() }: Given,
  ): Frame {
    if (language.endsWith('script'))
      for (const name of ['module', 'exports']) if (!scope.get(name)) scope.values.set(name, { text: hole, api: name });
    return {
      skill: this,
      holes: this.#holes,
      unit,
      language,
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
      this.ledger.finding(at, 'code-too-complex', 'The code is too large or too deeply nested to follow to its end');
      return false;
    }
  }
}
