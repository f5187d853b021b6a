/** A number is written as one; text stays text. */
export type CsvCell = string | number | boolean | null | undefined;

/** Each column's heading, and how to get its cell from a row. */
export type CsvColumns<Row> = Record<string, (row: Row) => CsvCell>;

/** Without it, Excel reads UTF-8 in the system's code page. */
const byteOrderMark = '\ufeff';
/** What a spreadsheet takes for the start of a formula, also after blanks and at full width. */
const formulaStart = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/**
 * A table as RFC 4180 has it, line by line, for a route whose response is `{ bytes: csvType }`.
 *
 * @example csvLines({ name: (skill) => skill.name, installs: (skill) => skill.installs }, skills)
 */
export async function* csvLines<Row>(
  columns: CsvColumns<Row>,
  rows: Iterable<Row> | AsyncIterable<Row>,
): AsyncGenerator<string> {
  const readers = Object.values(columns);
  yield byteOrderMark + lineOf(Object.keys(columns));
  for await (const row of rows) yield lineOf(readers.map((read) => read(row)));
}

function lineOf(cells: CsvCell[]): string {
  return `${cells.map(fieldOf).join(',')}\r\n`;
}

/** Text is always quoted, and text that would be a formula gets a leading apostrophe. */
function fieldOf(cell: CsvCell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return `"${formulaStart.test(cell) ? "'" : ''}${cell.replaceAll('"', '""')}"`;
}
