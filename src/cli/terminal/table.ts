import { stderr, stdout } from './channel.ts';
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
  return Math.min(stderr.terminal?.columns || stdout.terminal?.columns || 120, 140);
}

/** East Asian characters take two columns. */
function widthOf(cell: string): number {
  const text = unstyled(cell);
  return (
    text.length + (text.match(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g)?.length ?? 0)
  );
}
