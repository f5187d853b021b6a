import { hole } from '../../programs/shell/word.ts';
import type { Holes } from './holes.ts';

/** What is known about a value without running anything. */
export interface Value {
  /** Its text, with holes. For anything but a string, one hole with the taints of all that it holds. */
  text: string;
  number?: number;
  items?: Value[];
  /** The items of the other lists that it may be. */
  otherItems?: Value[][];
  fields?: Map<string, Value>;
  /** The library name that it came from, whatever alias leads to it: `os.path.join`, `requests.Session()`. */
  api?: string;
  /** A function or class of the skill's own. */
  invoke?: (args: Arguments) => Value;
  /** Where data that is written to it goes. An `archive` is given paths, and takes what they hold. */
  handle?: { kind: 'file' | 'archive' | 'host' | 'socket' | 'shell'; target: string };
}

export interface Arguments {
  values: Value[];
  named?: Map<string, Value>;
  /** The object before the dot. */
  receiver?: Value;
}

export const unknown: Value = Object.freeze({ text: hole });

const mostOtherLists = 8;
const mostItems = 100_000;
/** Past this many, the items of a list are known only by their taints. */
export const mostFollowedItems = 200;

export function numberValue(number: number): Value {
  return { text: Number.isNaN(number) ? hole : String(number), number };
}

export function listValue(holes: Holes, items: Value[]): Value {
  return { text: blurAll(holes, items), items: items.length <= mostItems ? items : undefined };
}

export function recordValue(holes: Holes, fields: Map<string, Value>): Value {
  return { text: blurAll(holes, [...fields.values()]), fields };
}

/** One hole with the taints of all the values. */
export function blurAll(holes: Holes, values: (Value | undefined)[]): string {
  let text = '';
  for (const value of values) {
    const blurred = value ? holes.blur(value.text) : hole;
    if (blurred !== hole && blurred !== text) text += blurred;
  }
  return text.length > 1 ? holes.blur(text) : text || hole;
}

export function allOf({ values, named }: Arguments): Value[] {
  return named ? [...values, ...named.values()] : values;
}

/** A value that is any one of several. It keeps the shape of the last that has one. */
export function either(holes: Holes, values: Value[]): Value {
  if (values.length <= 1) return values[0] ?? unknown;
  if (values.every((value) => value === values[0])) return values[0]!;
  const shaped =
    values.findLast((value) => value.invoke ?? value.handle ?? value.items?.[0] ?? value.fields?.size) ??
    values.findLast((value) => value.api);
  const text = holes.choice(values.map((value) => value.text));
  if (!shaped?.items) return { ...shaped, text };
  const lists = new Set(values.flatMap(({ items, otherItems = [] }) => (items ? [items, ...otherItems] : [])));
  lists.delete(shaped.items);
  return { ...shaped, text, otherItems: [...lists].slice(0, mostOtherLists) };
}

/** Any one item of a list or record. */
export function itemOf(holes: Holes, value: Value): Value {
  const items = value.items ?? (value.fields && [...value.fields.values()]);
  if (items?.length && items.length <= mostFollowedItems)
    return either(holes, holes.blur(value.text) === blurAll(holes, items) ? items : [...items, { text: value.text }]);
  return { text: holes.partOf(value.text) };
}

/** Notes that a list, record or object now also holds `added`. */
export function absorb(holes: Holes, container: Value, added: string): void {
  const blurred = holes.blur(added);
  if (container === unknown || blurred === hole) return;
  if (container.text.length === 1) container.text = holes.blur(container.text + blurred);
  else if (container.text.includes('://') && !container.text.includes(blurred)) container.text += `?${blurred}`;
}
