import { type CapabilityKind, dynamic, type SeenCapability } from '../../grant/capability.ts';
import { actEntry, type ProgramAct } from '../../programs/acts.ts';
import { maskSecrets } from '../../text/mask-secrets.ts';
import { sortedUnique } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import type { CodeAnalysis, CodeUnit } from '../code-unit.ts';
import type { Finding } from '../report.ts';
import type { Rule } from '../rules/rule.ts';
import { replaceHoles } from './holes.ts';
import { ScriptLedger } from './script-facts.ts';

interface Position {
  unit: CodeUnit;
  position: number;
  lineOf: (position: number) => number;
}

/** So that a file which repeats one thing cannot bury the rest of a review. */
const mostForRuleAndFile = { notice: 3, other: 10 };

const mostCommandsOfAct = 100;
const reachKinds = new Set(['host', 'read', 'write']);
const readsAsText = /^[^\0-\x08]{16,}$/;

/** Collects what the analysis sees, each thing once. */
export class CodeLedger {
  readonly scripts = new ScriptLedger();
  readonly #capabilities = new Map<string, SeenCapability>();
  readonly #findings = new Map<string, Finding[]>();
  readonly #commands = new Map<string, CodeAnalysis['commands'][number]>();
  readonly #decoded = new Map<string, CodeAnalysis['decoded'][number]>();
  readonly #unparsed = new Map<CodeUnit, string>();

  capability(at: Position, kind: CapabilityKind, value: string): void {
    const key = `${kind}:${value}`;
    if (reachKinds.has(kind)) this.scripts.of(at.unit.file).acts.add(key);
    if (kind === 'command' && value === dynamic) this.runsDynamicCode(at);
    if (!this.#capabilities.has(key)) this.#capabilities.set(key, { kind, value, ...locate(at) });
  }

  finding(at: Position, { id: rule, level: usual }: Rule, seen: string, level = usual): void {
    const { file, line } = locate(at);
    const key = `${rule} ${level} ${file}`;
    const found = this.#findings.get(key) ?? [];
    if (found.length >= mostForRuleAndFile[level === 'notice' ? level : 'other']) return;
    const message = oneLine(maskSecrets(replaceHoles(seen.slice(0, 1000), '…')), 200);
    if (found.some((other) => other.line === line || other.message === message)) return;
    this.#findings.set(key, [...found, { rule, level, file, line, message }]);
  }

  /** Notes what the code does without making it a capability, so that no grant holds it and the guard asks about it. */
  withhold(at: Position, kind: 'read' | 'write', value: string): void {
    this.scripts.of(at.unit.file).acts.add(`${kind}:${value}`);
  }

  act(at: Position, act: ProgramAct): void {
    const key = `act:${act.kind}`;
    const seen = this.#capabilities.get(key) ?? { kind: 'act', value: act.kind, ...locate(at) };
    const commands = seen.commands ?? [];
    if (commands.length < mostCommandsOfAct) seen.commands = sortedUnique([...commands, act.command]);
    this.#capabilities.set(key, seen);
    this.scripts.of(at.unit.file).acts.add(`act:${actEntry(act)}`);
  }

  runsDynamicCode({ unit }: Position): void {
    this.scripts.of(unit.file).dynamic = true;
  }

  command(at: Position, words: string[]): void {
    const { file, line } = locate(at);
    const shown = words.map((word) => replaceHoles(word, '…'));
    this.#commands.set(`${file}:${line}:${words.join(' ')}`, { unit: at.unit, line, words: shown });
  }

  /** Keeps decoded text that reads as words. */
  decoded(at: Position, text: string): void {
    if (readsAsText.test(text.slice(0, 2000)) && text.includes(' ') && !this.#decoded.has(text))
      this.#decoded.set(text, { ...locate(at), text });
  }

  unparsed(unit: CodeUnit, reason: string): void {
    this.#unparsed.set(unit, reason);
    this.scripts.of(unit.file).parsed = false;
  }

  analysis(scripts: CodeUnit[]): CodeAnalysis {
    return {
      scripts: new Map(scripts.map(({ file }) => [file, this.scripts.factsOf(file)])),
      capabilities: [...this.#capabilities.values()],
      findings: [...this.#findings.values()].flat(),
      commands: [...this.#commands.values()],
      unparsed: [...this.#unparsed].map(([unit, reason]) => ({ unit, reason })),
      decoded: [...this.#decoded.values()],
    };
  }
}

const locate = ({ unit, position, lineOf }: Position) => ({ file: unit.file, line: lineOf(position) });
