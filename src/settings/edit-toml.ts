import { SkillmoatError, messageOf, unless } from '../error.ts';
import { isRecord } from '../text/record.ts';
import type { Context } from './context.ts';
import { alignLists, editFile, sameValue, type Change, type EditOptions, type Settings } from './edit-file.ts';

/** Loaded on first use: it takes longer than most commands. */
const toml = () => require('@decimalturn/toml-patch') as typeof import('@decimalturn/toml-patch');

/**
 * Changes a TOML settings file with the same promises as `editJson`.
 *
 * @example await editToml(context, path, (settings) => void (settings.features = { hooks: true }));
 */
export function editToml(context: Context, path: string, change: Change, options?: EditOptions): Promise<boolean> {
  return editFile(context, path, { parse: parseToml, patch: patchToml }, change, options);
}

export function parseToml(path: string, text: string): Settings {
  try {
    return toml().parse(text) as Settings;
  } catch (cause) {
    const line = cause instanceof Error && 'line' in cause ? `:${String(cause.line)}` : '';
    const reason = messageOf(cause).trim().split('\n').at(-1);
    throw new SkillmoatError('invalid_settings', `${path}${line} is not valid TOML: ${reason}`, {
      hint: 'mend that line; the file was left as it is',
      cause,
    });
  }
}

/**
 * Whole tables are added at the end and taken out line by line, because the library moves or drops the comments around
 * them. It does the rest: plain values, and tables that are written inline.
 */
function patchToml(original: string, before: Settings, after: Settings): string {
  const newline = original.includes('\r\n') ? '\r\n' : '\n';
  let text = original;

  function append(path: string[], value: unknown): void {
    const gap = text.trim() ? (text.endsWith('\n') ? '' : newline) + newline : '';
    const longer = text + gap + writeTables(path, value).join('\n').replaceAll('\n', newline);
    if (unless(['invalid_settings'], () => parseToml('', longer))) text = longer;
  }

  function update(path: string[], was: unknown, now: unknown): void {
    if (isRecord(was) && isRecord(now)) {
      for (const key of new Set([...Object.keys(was), ...Object.keys(now)])) update([...path, key], was[key], now[key]);
    } else if (isTableList(was) && Array.isArray(now)) {
      const { removed, added } = alignLists(was, now);
      for (const index of removed.toReversed()) text = withoutTables(text, path, index);
      if (isTableList(added)) append(path, added);
    } else if (was === undefined && holdsTables(now)) {
      append(path, now);
    } else if (now === undefined && holdsTables(was)) {
      text = withoutTables(text, path);
    }
  }

  update([], before, after);
  return sameValue(parseToml('', text), after) ? text : toml().patch(text, after);
}

const isTable = (value: unknown): value is Settings => isRecord(value) && !(value instanceof Date);
const isTableList = (value: unknown): value is Settings[] =>
  Array.isArray(value) && value.length > 0 && value.every(isTable);
const holdsTables = (value: unknown) => isTable(value) || isTableList(value);

function writeTables(path: string[], value: unknown, inList = false): string[] {
  if (isTableList(value)) return value.flatMap((item) => writeTables(path, item, true));
  const entries = Object.entries(value as Settings);
  const plain = entries.filter(([, item]) => !holdsTables(item));
  const nested = entries
    .filter(([, item]) => holdsTables(item))
    .flatMap(([key, item]) => writeTables([...path, key], item));
  if (!inList && plain.length === 0 && nested.length > 0) return nested;
  const name = path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
  const body = plain.length > 0 ? toml().stringify(Object.fromEntries(plain)) : '';
  return [`${inList ? `[[${name}]]` : `[${name}]`}\n${body}`, ...nested];
}

/** Takes out the tables at and below a path, or only those of one item of its list. Comment lines stay. */
function withoutTables(text: string, path: string[], item?: number): string {
  const kept: string[] = [];
  let index = -1;
  let dropping = false;
  for (const line of logicalLines(text)) {
    if (/^\s*\[/.test(line)) {
      const header = headerPath(line);
      const below = path.every((key, depth) => header[depth] === key);
      if (below && header.length === path.length) index++;
      dropping = below && (item === undefined || index === item);
      if (dropping && kept.at(-1)?.trim() === '') kept.pop();
    }
    if (!dropping || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  return kept.join('');
}

/** Lines, where a string or list that spans several counts as one. */
function logicalLines(text: string): string[] {
  const lines = [];
  let [start, depth] = [0, 0];
  const tokens = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[[\]{}\n]/gs;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    else if (token === '\n' && depth === 0) lines.push(text.slice(start, (start = index + 1)));
  }
  return [...lines, text.slice(start)];
}

function headerPath(line: string): string[] {
  const path = [];
  let value: unknown = parseToml('', line);
  for (let entry; isTable(value) && (entry = Object.entries(value)[0]); value = entry[1]) path.push(entry[0]);
  return path;
}
