import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { ScopeChoice } from '../../install/consent.ts';
import { groupBy } from '../../text/order.ts';
import { count, listSome } from '../../text/wording.ts';
import type { ScreenSize } from '../terminal/screen.ts';
import { style } from '../terminal/style.ts';
import type { Choice, PickList, PickRow } from './pick-list.ts';

export interface PickScreen extends ScreenSize {
  title: string;
  scope?: ScopeChoice | undefined;
}

const detailLines = 3;
/** The title, the search, two rules, the details, the scope, the keys and the cursor's line. */
const otherLines = detailLines + 7;

export function pageLength({ rows }: PickScreen): number {
  return Math.max(rows - otherLines, 3);
}

/** The whole picker. No line is wider than the screen, so it never scrolls the terminal. */
export function pickView(list: PickList, screen: PickScreen): string {
  const width = screen.columns - 1;
  const length = pageLength(screen);
  const first = Math.max(Math.min(list.focus - (length >> 1), list.rows.length - length), 0);
  const page = list.rows.slice(first, first + length);
  const listed = list.rows.flatMap(({ heading, choices }) => (heading ? [] : choices));
  const labelWidth = Math.min(Math.max(0, ...listed.map(({ label }) => stringWidth(label))), width >> 1);
  const headings = list.rows.flatMap(({ heading = '', isFolded }) => (isFolded ? stringWidth(heading) : []));
  const headingWidth = Math.min(Math.max(0, ...headings), width >> 2);
  const rule = (rows: PickRow[], where: string) => {
    const hidden = rows.flatMap(({ heading, isFolded, choices }) => (!heading || isFolded ? choices : [])).length;
    return style.dim((hidden > 0 ? `── ${hidden} more ${where} ` : '').padEnd(width, '─'));
  };
  const { heading, choices = [], isFolded } = list.rows[list.focus] ?? {};
  const details = wrapped(heading ? labelsOf(choices).join(', ') : (choices[0]?.hint ?? ''), width);
  const clashes = clashesIn(list);
  if (clashes.length > 0)
    details[detailLines - 1] = style.yellow(
      cut(`Chosen twice, and only one can have the name: ${clashes.join(', ')}`, width),
    );
  const search = list.search ? `${list.search}  ${count(list.shown.length, 'match', 'matches')}` : 'type to search';
  const keys = [
    isFolded === undefined ? '↑↓ move' : `tab ${isFolded ? 'open' : 'fold'}`,
    'space choose',
    'ctrl-a all',
    `enter go on with ${list.chosen.size || choices.length}`,
    'esc cancel',
  ];

  return [
    `${style.bold(screen.title)}  ${cut(chosenView(list), width - screen.title.length - 2)}`,
    `${style.cyan('›')} ${(list.search ? String : style.dim)(cut(search, width - 2))}`,
    rule(list.rows.slice(0, first), 'above'),
    ...page.map((row, index) => rowView(list, row, first + index === list.focus, { labelWidth, headingWidth, width })),
    ...(page.length === 0 ? [cut('  Nothing matches. Ctrl-U clears the search.', width)] : []),
    rule(list.rows.slice(first + length), 'below'),
    ...Array.from({ length: detailLines }, (_none, index) => details[index] ?? ''),
    ...(screen.scope ? [scopeView(screen.scope)] : []),
    style.dim(cut(keys.join(' · '), width)),
  ].join('\n');
}

/** Extras count once they are chosen, or where there is nothing else. */
function chosenView({ choices, chosen }: PickList): string {
  const counted = choices.filter((choice) => !choice.isExtra || chosen.has(choice)).length || choices.length;
  return `${chosen.size} of ${counted} chosen${chosen.size > 0 ? `: ${listSome(labelsOf([...chosen]), 3)}` : ''}`;
}

function rowView(
  list: PickList,
  { heading, choices, isFolded }: PickRow,
  isFocused: boolean,
  { labelWidth, headingWidth, width }: Record<'labelWidth' | 'headingWidth' | 'width', number>,
): string {
  const chosen = choices.filter((choice) => list.chosen.has(choice)).length;
  const box = chosen === 0 ? '[ ]' : style.green(chosen === choices.length ? '[x]' : '[-]');
  const [pointer, colour] = isFocused ? [style.cyan('>'), style.cyan] : [' ', String];
  if (heading) {
    const title = `${isFolded === undefined ? '' : isFolded ? '▸ ' : '▾ '}${cut(heading, width - 22)}`;
    const counts = `${chosen} of ${choices.length}`;
    const gap = ' '.repeat(Math.max(headingWidth + 14 - stringWidth(title) - counts.length, 2));
    const rest = cut(isFolded ? counts + gap + labelsOf(choices).join(', ') : counts, width - stringWidth(title) - 7);
    return `${pointer} ${box} ${colour(style.bold(title))} ${style.dim(rest)}`;
  }
  const { label, hint = '', group, isExtra } = choices[0]!;
  const about = list.search && group && !isExtra && !hint.startsWith(group) ? `${group}: ${hint}` : hint;
  const [indent, name] = [group ? '  ' : '', cut(label, labelWidth)];
  const gap = ' '.repeat(labelWidth - stringWidth(name) + 2);
  return `${pointer} ${indent}${box} ${colour(name)}${gap}${style.dim(cut(about, width - labelWidth - 10))}`;
}

function clashesIn({ chosen }: PickList): string[] {
  return [...groupBy(chosen, ({ label }) => label)].flatMap(([label, same]) => (same.length > 1 ? label : []));
}

function labelsOf(choices: readonly Choice[]): string[] {
  return choices.map(({ label }) => label);
}

function scopeView({ global }: ScopeChoice): string {
  const option = (isOn: boolean, text: string) => (isOn ? style.green(`(•) ${text}`) : `( ) ${text}`);
  return `Install for  ${option(!global, 'this project')}  ${option(global, 'all my projects')}  ${style.dim('←→')}`;
}

function wrapped(text: string, width: number): string[] {
  // No more than this can be shown, and a description may be long.
  return wrapAnsi(text.slice(0, (detailLines + 1) * width), width, { hard: true }).split('\n');
}

function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  return `${wrapAnsi(text.slice(0, width), Math.max(width - 1, 1), { hard: true, wordWrap: false }).split('\n')[0]}…`;
}
