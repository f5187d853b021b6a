import stringWidth from 'fast-string-width';
import { wrap } from '../../text/wrap.ts';
import { unstyled } from './style.ts';

/** Lines up rows in columns, two spaces apart. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  const measured = rows.map((row) => row.map(widthOf));
  for (const row of measured) row.forEach((width, column) => (widths[column] = Math.max(widths[column] ?? 0, width)));
  const line = (row: readonly string[], index: number) =>
    row.map((cell, column) => cell + ' '.repeat(widths[column]! - measured[index]![column]!));
  return rows.map((row, index) => indent + line(row, index).join('  ').trimEnd()).join('\n');
}

/** The columns that there is room for. */
export function screenWidth(): number {
  return Math.min(process.stderr.columns || process.stdout.columns || 120, 140);
}

function widthOf(cell: string): number {
  return stringWidth(unstyled(cell));
}

/** A sentence that starts at a column, as lines that fit the terminal. In a pipe it stays one line, to be searched. */
export function fit(text: string, column: number): string[] {
  return process.stdout.isTTY ? wrap(text, screenWidth() - column) : [text];
}
