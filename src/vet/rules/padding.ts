import { count } from '../../text/wording.ts';
import { quote, type Evidence } from '../evidence.ts';
import type { Passage } from '../prose/passage.ts';
import { longRuns, type TextRange } from '../prose/ranges.ts';
import { defineRule } from './rule.ts';

export const padding = defineRule('padding', 'block', {
  title: 'Content follows a long run of white space',
  why: 'Padding pushes text out of sight of editors, and past the point where other scanners stop reading.',
  advice: 'Read what follows with `skillmoat inspect SOURCE --file PATH`, which collapses the padding.',
  match: (evidence, { written }) => checkPadding(evidence, written),
});

const mostBlankLines = 150;
const mostSpaces = 400;
const wideBlank = /[\u034f\s\xad\u115f\u1160\u180e\u200b-\u200d\u2060\u2800\u3164\uffa0]/;

export interface Padding {
  run: TextRange;
  /** Such as `500 blank lines`. */
  size: string;
}

/** Runs of white space that are long enough to push what follows out of sight. */
export function* paddingIn(text: string): Generator<Padding> {
  const isBlank = (index: number) => {
    const code = text.charCodeAt(index);
    return code < 127 ? code === 32 || (code >= 9 && code <= 13) : wideBlank.test(text[index]!);
  };
  for (const run of longRuns(text.length, mostBlankLines, isBlank)) {
    const [start, end] = run;
    let [lines, lastLine] = [0, start];
    for (let index = start; index < end; index++) {
      if (text[index] === '\n' || (text[index] === '\r' && text[index + 1] !== '\n')) {
        lines++;
        lastLine = index + 1;
      }
    }
    if (lines >= mostBlankLines) yield { run, size: count(lines, 'blank line') };
    else if (end - lastLine >= mostSpaces && !isTableCell(text, run))
      yield { run, size: count(end - lastLine, 'space') };
  }
}

function checkPadding(evidence: Evidence, passage: Passage): void {
  for (const { run, size } of paddingIn(passage.text)) {
    const follows = passage.around(run[1]).after;
    if (follows) evidence.find(padding, passage.at(run[1]), `${size} come before ${quote(follows)}`);
  }
}

/** The same, for Markdown as it is rendered. */
export function checkRenderedPadding(evidence: Evidence, passage: Passage): void {
  if (!passage.text.includes('<br') && !passage.text.includes('&nbsp;')) return;
  let [breaks, end] = [0, 0];
  for (const { 0: run, index } of passage.text.matchAll(/(?:(?:<br ?\/?>|&nbsp;)\s{0,8}){1,5000}/g)) {
    breaks = (index === end ? breaks : 0) + run.split(/<br|&nbsp;\n\n/).length - 1;
    end = index + run.length;
    const follows = breaks >= mostBlankLines && passage.around(end).after;
    if (follows && !/^(?:<br|&nbsp;)/.test(follows))
      evidence.find(padding, passage.at(end), `${count(breaks, 'line break')} come before ${quote(follows)}`);
  }
}

/** Formatters pad every cell of a Markdown table to the widest. In a shell pipeline, the line starts otherwise. */
function isTableCell(text: string, [start, end]: TextRange): boolean {
  if (text[end] !== '|' || end - start > 5000) return false;
  const before = text.slice(Math.max(start - 10_000, 0), start);
  return /^[\s>]*\|/.test(before.slice(before.lastIndexOf('\n') + 1));
}
