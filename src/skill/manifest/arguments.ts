import { closest } from '../../text/closest.ts';
import type { Manifest } from './manifest.ts';
import type { SchemaField } from './schema.ts';

const argument = /([^\s"'=]+=)?(?:"((?:[^"\\]|\\.)*)"|'([^']*)')(?!\S)|\S+/gs;
const needsQuotes = /\s|(^|=)["']/;
const leadingKey = /^[^\s"'=]+=/;
const placeholders = /\$\{CLAUDE_SKILL_DIR\}|\$ARGUMENTS(?:\[(\d+)\])?|\$(\d+)(?!\w)/g;
const keyAndValue = /^([\p{L}_][\p{L}\p{N}_.-]*)=(.*)$/su;
const integer = /^[-+]?\d+$/;
const decimal = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/**
 * Parts arguments at white space. Quotes group words and are removed; a lone one, as in `it's`, is text.
 *
 * @example splitArguments('topic="deep sea" now') // ['topic=deep sea', 'now']
 */
export function splitArguments(raw: string): string[] {
  return Array.from(raw.matchAll(argument), (match) => {
    const [word, key = '', double, single] = match;
    const quoted = double?.replace(/\\(["\\])/g, '$1') ?? single;
    return quoted === undefined ? word : key + quoted;
  });
}

/** The opposite of `splitArguments`, for words that a shell has already parted. */
export function joinArguments(words: readonly string[]): string {
  return words
    .map((word) => {
      if (word && !needsQuotes.test(word)) return word;
      const key = leadingKey.exec(word)?.[0] ?? '';
      return `${key}"${word.slice(key.length).replace(/["\\]/g, '\\$&')}"`;
    })
    .join(' ');
}

/**
 * Fills a skill's body as Claude Code does. `$ARGUMENTS` is the raw text; `$0` and `$ARGUMENTS[0]` are the first word,
 * and stay as they are when there is none. A body with no placeholder gets the arguments at its end. It works in one
 * pass, so a placeholder inside an argument stays text.
 */
export function substituteArguments(body: string, raw: string, skillFolder?: string): string {
  const words = splitArguments(raw);
  let used = false;
  const filled = body.replace(placeholders, (placeholder, bracketed?: string, bare?: string) => {
    if (placeholder.startsWith('${')) return skillFolder ?? placeholder;
    const index = bracketed ?? bare;
    const value = index === undefined ? raw : words[Number(index)];
    used ||= value !== undefined;
    return value ?? placeholder;
  });
  return used || !raw.trim() ? filled : `${filled.trimEnd()}\n\nARGUMENTS: ${raw}`;
}

export interface CheckedArguments {
  /** By field name, defaults included. */
  values: Record<string, string>;
  /** What is wrong, each worded for the person who typed it. */
  problems: string[];
}

/**
 * Checks `key=value` arguments against `input-schema`. Other words fill the required fields that were not named, in
 * order, and the last of those takes the rest; any left over are free text.
 *
 * @example checkArguments(manifest.inputSchema, 'depth=deep tides').values // { depth: 'deep', topic: 'tides' }
 */
export function checkArguments(schema: readonly SchemaField[] | undefined, raw: string): CheckedArguments {
  if (!schema?.length) return { values: {}, problems: [] };
  const names = schema.map((field) => field.name);
  const given = new Map<string, string>();
  const loose: string[] = [];
  const problems: string[] = [];

  for (const word of splitArguments(raw)) {
    const [, key, value = ''] = keyAndValue.exec(word) ?? [];
    if (key === undefined) loose.push(word);
    else if (given.has(key)) problems.push(`\`${key}\` is given twice`);
    else if (names.includes(key)) given.set(key, value);
    else {
      const near = closest(key, names);
      problems.push(`\`${key}\` is not an input of this skill${near ? `; did you mean \`${near}\`?` : ''}`);
    }
  }
  const open = schema.filter(({ name, required, choices }) => (required || choices) && !given.has(name));
  for (const [name, value] of byPosition(open, loose)) given.set(name, value);

  for (const field of schema) {
    const value = given.get(field.name);
    const wanted = value === undefined ? undefined : unmet(field, value);
    if (wanted) problems.push(`\`${field.name}\` must be ${wanted}, not "${value}"`);
    else if (!value && field.required) problems.push(`\`${field.name}\` is required`);
    else if (value === undefined && field.default !== undefined) given.set(field.name, field.default);
  }
  return { values: Object.fromEntries(given), problems };
}

/** @example describeInputs(schema) // 'topic=<string> [depth=quick|deep]' */
export function describeInputs(schema: readonly SchemaField[]): string {
  return schema
    .map(({ name, type, choices, required }) => {
      const text = `${name}=${choices?.join('|') ?? `<${type}>`}`;
      return required ? text : `[${text}]`;
    })
    .join(' ');
}

/** Gives words to fields in order. An optional field takes a word only if that is one of its choices, and is to spare. */
function* byPosition(open: readonly SchemaField[], loose: readonly string[]): Generator<[name: string, value: string]> {
  const [fields, words] = [[...open], [...loose]];
  const fits = ({ choices }: SchemaField, word = '') =>
    choices?.includes(word) && words.length > fields.filter(({ required }) => required).length;
  // From the end first, so that the last required field can take all that is left.
  while (fields.at(-1)?.required === false) {
    const field = fields.pop()!;
    if (fits(field, words.at(-1))) yield [field.name, words.pop()!];
  }
  for (let field; words.length > 0 && (field = fields.shift());) {
    const takesRest = fields.length === 0 && field.type === 'string' && !field.choices;
    if (field.required || fits(field, words[0]))
      yield [field.name, words.splice(0, takesRest ? Infinity : 1).join(' ')];
  }
}

/** What the value should have been, if it does not fit its field. */
function unmet({ type, choices }: SchemaField, value: string): string | undefined {
  if (choices) return choices.includes(value) ? undefined : `one of ${choices.join(', ')}`;
  if (type === 'integer' && !integer.test(value)) return 'a whole number';
  if (type === 'number' && !decimal.test(value)) return 'a number';
  if (type === 'boolean' && !/^(true|false)$/i.test(value)) return 'true or false';
  return undefined;
}

/** What a skill takes, in its author's words or else from its `input-schema`. */
export function argumentHintOf({ argumentHint, inputSchema }: Manifest): string | undefined {
  return argumentHint ?? (inputSchema && describeInputs(inputSchema));
}
