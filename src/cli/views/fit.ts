import { wrap } from '../../text/wrap.ts';
import { screenWidth } from '../terminal/table.ts';

/** A sentence that starts at a column, as lines that fit the terminal. In a pipe it stays one line, to be searched. */
export function fit(text: string, column: number): string[] {
  return process.stdout.isTTY ? wrap(text, screenWidth() - column) : [text];
}
