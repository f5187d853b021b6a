import { sha256 } from '../../files/hash.ts';
import { parsePowerShell } from '../../programs/powershell/parse.ts';
import type { Script } from '../../programs/shell/command.ts';
import { readShell } from '../../programs/shell/read-shell.ts';
import { type Parsed, TooComplex } from '../../programs/syntax-tree.ts';
import { lineFinder } from '../../text/line-finder.ts';
import { passOverText } from '../languages/other/text-pass.ts';
import { parsePython } from '../languages/python/parse.ts';
import { followShell } from '../languages/shell/follow-shell.ts';
import { readShellExample } from '../languages/shell/read-example.ts';
import { Recent } from '../recent.ts';
import { evaluate } from './evaluate.ts';
import type { Frame } from './frame.ts';

export type JavaScriptParser = (source: string, typed: boolean) => Parsed | undefined;

/** Each takes some hundreds of bytes in a syntax tree. Counting tokens lets a file with a lot of embedded data through. */
const mostTokens = 400_000;

/** Syntax trees, weighed by the length of their source. Following one does not change it. */
const scripts = new Recent<Script>(200_000);
const programs = new Recent<Parsed & { source: string }>(500_000);

/**
 * Parses a text in the frame's language and follows it. `at.lineOf` must take a line of the text.
 * Gives the reason if it got only a text pass.
 */
export function followText(
  at: Frame,
  text: string,
  isExample: boolean,
  parseJavaScript: JavaScriptParser,
): string | undefined {
  if (at.language === 'other') {
    passOverText(at, text);
    return 'there is no parser for its language';
  }
  if (hasTooManyTokens(text)) throw new TooComplex();
  if (at.language === 'shell') {
    const script = isExample ? readShellExample(text) : remembered(at, text, scripts, () => readShell(text));
    followShell(at, script);
    if (script.unknown.some(({ kind }) => kind === 'limit')) throw new TooComplex();
    if (script.unknown.some(({ kind }) => kind === 'syntax')) passOverText(at, text);
    return undefined;
  }
  if (at.language === 'python') checkSourceEncoding(at, text);
  const parsed = isExample
    ? parse(at, withoutPrompts(at, text), true, parseJavaScript)
    : remembered(at, text, programs, () => parse(at, text, false, parseJavaScript));
  if (!parsed) {
    passOverText(at, text);
    return 'it has a syntax error';
  }
  const { lineOf } = at;
  let lineIn: ((offset: number) => number) | undefined;
  at.lineOf = (offset) => lineOf((lineIn ??= lineFinder(parsed.source))(offset));
  at.position = 0;
  evaluate(at, at.scope, parsed.program);
  if (parsed.errorAt !== undefined) passOverText({ ...at, lineOf }, text);
  return undefined;
}

/** A script is followed again for each way that it is started, and skills share scripts. */
function remembered<T, Result extends T | undefined>(
  at: Frame,
  text: string,
  recent: Recent<T>,
  read: () => Result,
): T | Result {
  // A tree holds slices of its source, so that of a short part would keep the whole file in memory.
  if (text.length < 500 || text.length < at.unit.text.length / 2) return read();
  const key = `${at.language} ${sha256(text)}`;
  const known = recent.get(key);
  if (known) return known;
  const result = read();
  if (result) recent.add(key, result, text.length);
  return result;
}

function parse(
  at: Frame,
  source: string,
  isExample: boolean,
  parseJavaScript: JavaScriptParser,
): (Parsed & { source: string }) | undefined {
  if (at.language === 'python') return { ...parsePython(source), source };
  if (at.language === 'powershell') return { ...parsePowerShell(source), source };
  for (const attempt of isExample ? fragmentReadings(source) : [source]) {
    const parsed = parseJavaScript(attempt, at.language === 'typescript');
    if (parsed) return { ...parsed, source: attempt };
  }
  return undefined;
}

/** An example may leave parts out with `...`, or show only the inside of an object or class. */
function* fragmentReadings(source: string): Generator<string> {
  yield source;
  const filled = source.replace(/\.\.\.(?=\s{0,40}(?:[,)\]};\n]|$))|<[a-z]+[_ -][\w -]{1,40}>/g, '_');
  if (filled !== source) yield filled;
  if (/^\s{0,40}(\/\/.*\s{1,40}){0,5}(\{|["']?[\w-]+["']?:)/.test(source))
    yield /^\s*\{/.test(source) ? `(${filled}\n)` : `({${filled}\n})`;
}

/** Python decodes a file with the codec that its first lines name, so what looks like a comment can be code. */
function checkSourceEncoding(at: Frame, text: string): void {
  const codec = /^(?:.*\n)?[ \t]*#.*coding[:=][ \t]*(u(?:tf)?[-_]?7|(?:raw[-_])?unicode[-_]escape|rot[-_]?13)/i.exec(
    text.slice(0, 400),
  )?.[1];
  if (codec) at.skill.ledger.finding(at, 'decode-and-run', `Python decodes this file as ${codec} before it runs it`);
}

function withoutPrompts({ language }: Frame, text: string): string {
  if (language === 'python') return text.replace(/^(>>>|\.\.\.) /gm, '');
  return language === 'powershell' ? text.replace(/^PS[^>\n]{0,80}> /gm, '') : text;
}

function hasTooManyTokens(text: string): boolean {
  if (text.length <= mostTokens) return false;
  const token = /\w+|[^\w \t]/g;
  let count = 0;
  while (count <= mostTokens && token.test(text)) count++;
  return count > mostTokens;
}
