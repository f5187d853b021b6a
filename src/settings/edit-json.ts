import { createScanner, parseTree, type Node } from 'jsonc-parser';
import { isRecord } from '../text/record.ts';
import type { Context } from './context.ts';
import { alignLists, editFile, sameValue, type Change, type EditOptions, type Settings } from './edit-file.ts';
import { parseSettings } from './settings-file.ts';

/**
 * Changes a JSON settings file, touching only the text of the values that change. Comments, layout, line ends, a
 * byte-order mark, links and permissions stay. A missing file is made; a broken one is an error and is left alone.
 * Resolves to whether anything changed.
 *
 * @example await editJson(context, path, (settings) => void (settings.theme = 'dark'));
 */
export function editJson(context: Context, path: string, change: Change, options?: EditOptions): Promise<boolean> {
  return editFile(context, path, { parse: parseSettings, patch: patchJson }, change, options);
}

type Key = string | number;

function patchJson(original: string, before: Settings, after: Settings): string {
  const newline = original.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(original)?.[0] ?? '  ';
  let text = parseTree(original) ? original : `${original.replace(/[^\n]$/, `$&${newline}`)}{}${newline}`;

  const splice = (start: number, end: number, piece = '') =>
    void (text = text.slice(0, start) + piece + text.slice(end));
  const indentAt = (offset: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))![0];
  const written = (value: unknown, indent: string) =>
    JSON.stringify(value, null, step).replaceAll('\n', newline + indent);
  const nodeAt = (path: Key[]) =>
    path.reduce((node, key) => valueOf(memberOf(node, key)!), parseTree(text, [], { allowTrailingComma: true })!);

  function replace(path: Key[], value: unknown): void {
    const node = nodeAt(path);
    splice(node.offset, endOf(node), written(value, indentAt(node.offset)));
  }

  function append(path: Key[], key: string | undefined, value: unknown): void {
    const parent = nodeAt(path);
    const last = parent.children!.at(-1);
    const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
    const inside = text.slice(parent.offset, endOf(parent) - 1);
    const at = parent.offset + inside.trimEnd().length;
    const trailingComma = last && commaAfter(text, last) !== undefined ? ',' : '';
    const outer = indentAt(parent.offset);
    const indent =
      last && inside.slice(0, last.offset - parent.offset).includes('\n') ? indentAt(last.offset) : outer + step;
    const closing = inside.includes('\n') ? '' : newline + outer;
    const onOneLine = last && !inside.includes('\n');
    const member = onOneLine ? ` ${label}${JSON.stringify(value)}` : newline + indent + label + written(value, indent);
    splice(at, at, member + trailingComma + (onOneLine ? '' : closing));
    if (last && !trailingComma) splice(endOf(last), endOf(last), ',');
  }

  function remove(path: Key[], key: Key): void {
    const parent = nodeAt(path);
    const member = memberOf(parent, key);
    if (!member) return;
    const previous = parent.children![parent.children!.indexOf(member) - 1];
    const own = commaAfter(text, member);
    if (own !== undefined) splice(own, own + 1);
    // The line break before the member goes with it, unless a comment needs it to end its own line.
    const aloneOnLine = /^[ \t]*\r?\n/.test(text.slice(endOf(member)));
    const space = (aloneOnLine ? /(?:\r?\n)?[ \t]*$/ : /[ \t]*$/).exec(text.slice(parent.offset, member.offset))![0];
    splice(member.offset - space.length, endOf(member));
    const orphan = own === undefined && previous ? commaAfter(text, previous) : undefined;
    if (orphan !== undefined) splice(orphan, orphan + 1);

    const left = nodeAt(path);
    if (!text.slice(left.offset + 1, endOf(left) - 1).trim()) splice(left.offset + 1, endOf(left) - 1);
    // A key that was given twice would come back with its earlier value.
    if (typeof key === 'string') remove(path, key);
  }

  function update(path: Key[], was: unknown, now: unknown): void {
    if (sameValue(was, now)) return;
    if (isRecord(was) && isRecord(now)) {
      for (const key of new Set([...Object.keys(was), ...Object.keys(now)])) {
        if (!Object.hasOwn(now, key) || now[key] === undefined) remove(path, key);
        else if (Object.hasOwn(was, key)) update([...path, key], was[key], now[key]);
        else append(path, key, now[key]);
      }
    } else if (Array.isArray(was) && Array.isArray(now)) {
      const { removed, added } = alignLists(was, now);
      for (const index of removed.toReversed()) remove(path, index);
      was
        .filter((_, index) => !removed.includes(index))
        .forEach((item, index) => update([...path, index], item, now[index]));
      for (const item of added) append(path, undefined, item);
    } else {
      replace(path, now);
    }
  }

  update([], before, after);
  return text;
}

/** Where a key is given twice, the last one counts. */
function memberOf(parent: Node, key: Key): Node | undefined {
  return typeof key === 'number'
    ? parent.children![key]
    : parent.children!.findLast((member) => member.children![0]!.value === key);
}

const valueOf = (member: Node) => (member.type === 'property' ? member.children![1]! : member);
const endOf = (node: Node) => node.offset + node.length;

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
