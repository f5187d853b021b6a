import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { ScopeChoice } from '../../install/consent.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import type { PickList, PickRow } from './pick-list.ts';

export interface PickScreen {
  title: string;
  columns: number;
  rows: number;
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
  const labelWidth = Math.min(Math.max(...list.choices.map(({ label }) => stringWidth(label))), width >> 1);
  const rule = (rows: PickRow[], where: string) => {
    const hidden = rows.filter(({ heading }) => !heading).length;
    return style.dim((hidden > 0 ? `── ${hidden} more ${where} ` : '').padEnd(width, '─'));
  };
  const { heading, choices = [] } = list.rows[list.focus] ?? {};
  const details = wrapped(heading ? choices.map(({ label }) => label).join(', ') : (choices[0]?.hint ?? ''), width);
  const search = list.search ? `${list.search}  ${count(list.shown.length, 'match', 'matches')}` : 'type to search';

  return [
    `${style.bold(screen.title)}  ${list.chosen.size} of ${list.choices.length} chosen`,
    `${style.cyan('›')} ${(list.search ? String : style.dim)(cut(search, width - 2))}`,
    rule(list.rows.slice(0, first), 'above'),
    ...page.map((row, index) => rowView(list, row, first + index === list.focus, labelWidth, width)),
    rule(list.rows.slice(first + length), 'below'),
    ...Array.from({ length: detailLines }, (_none, index) => details[index] ?? ''),
    ...(screen.scope ? [scopeView(screen.scope)] : []),
    style.dim(cut('↑↓ move · space choose · ctrl-a all · enter go on · esc cancel', width)),
  ].join('\n');
}

function rowView(list: PickList, { heading, choices }: PickRow, isFocused: boolean, labelWidth: number, width: number) {
  const chosen = choices.filter((choice) => list.chosen.has(choice)).length;
  const box = chosen === 0 ? '[ ]' : style.green(chosen === choices.length ? '[x]' : '[-]');
  const [pointer, colour] = isFocused ? [style.cyan('>'), style.cyan] : [' ', String];
  if (heading)
    return `${pointer} ${box} ${colour(style.bold(cut(heading, width - 20)))} ${style.dim(`${chosen} of ${choices.length}`)}`;
  const { label, hint = '', group } = choices[0]!;
  const [indent, name] = [group ? '  ' : '', cut(label, labelWidth)];
  const gap = ' '.repeat(labelWidth - stringWidth(name) + 2);
  return `${pointer} ${indent}${box} ${colour(name)}${gap}${style.dim(cut(hint, width - labelWidth - 10))}`;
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
