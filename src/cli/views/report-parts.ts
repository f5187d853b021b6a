import type { Level, Verdict } from '../../grant/level.ts';
import { nothingMore, sentenceOf, type Item, type Statement } from '../../review/wording/statements.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { wrap } from '../../text/wrap.ts';
import { style } from '../terminal/style.ts';
import { screenWidth } from '../terminal/table.ts';

const colours = {
  pass: style.green,
  notice: style.dim,
  consent: style.yellow,
  incomplete: style.magenta,
  block: style.red,
};

/** A rule that hits again and again says little more after this many places. */
const mostPlaces = 3;

export function levelLabel(level: Level | Verdict): string {
  return level === 'notice' ? style.dim(level) : style.bold(colours[level](level));
}

export function colourOf({ finding, weight }: Statement): (text: string) => string {
  if (finding) return colours[finding.level];
  return { grave: style.yellow, notable: style.bold, plain: String, minor: style.dim }[weight];
}

/** Text as lines that fit a terminal from a column on. In a log it stays one line, to be searched. */
export function linesOf(text: string, column: number): string[] {
  const line = oneLine(text);
  return process.stderr.isTTY ? wrap(line, screenWidth() - column - 1) : [line];
}

export function placeLabel({ file, line }: Item): string {
  return file ? `${oneLine(file)}:${line}` : '';
}

/** One sentence, marked `!` if it is grave. A finding's places follow it. */
export function statementView(statement: Statement, mark = statement.weight === 'grave' ? '!' : '-'): string {
  const { lead, finding, items } = statement;
  const colour = colourOf(statement);
  const text = finding ? `${lead} [${finding.level}: ${finding.rule}]` : sentenceOf(statement);
  const sentence = linesOf(text, 4).map((line, index) =>
    index === 0 ? `  ${colour(`${mark} ${line.slice(0, lead.length)}`)}${line.slice(lead.length)}` : `    ${line}`,
  );
  if (!finding) return sentence.join('\n');
  const places = items.slice(0, mostPlaces).flatMap((item) => {
    const place = placeLabel(item);
    return linesOf(`${place} ${item.text}`, 6).map((line) => `      ${line.replace(place, () => style.cyan(place))}`);
  });
  const more = items.length - mostPlaces;
  return [...sentence, ...places, ...(more > 0 ? [style.dim(`      and ${count(more, 'more place')}`)] : [])].join(
    '\n',
  );
}

/** The statements that matter. The minor ones are left to `inspect`. */
export function summaryView(statements: readonly Statement[]): string {
  const shown = statements.filter(({ weight }) => weight !== 'minor');
  if (shown.length > 0) return shown.map((statement) => statementView(statement)).join('\n');
  return `  - ${statements.length > 0 ? 'Instructs the agent, with only basic commands or settings' : nothingMore}`;
}
