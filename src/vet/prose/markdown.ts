/** A stretch of Markdown that is not plain prose. `start` and `end` bound its content, without the marks. */
export interface Span {
  kind: 'fence' | 'inline' | 'comment';
  start: number;
  end: number;
  /** For a fence: what follows the opening marks, and what stands before them, such as indentation or `> `. */
  info?: string;
  prefix?: string;
}

const containerPrefix = /^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?$/;
const longestInline = 4000;

/**
 * Finds fences, inline code and HTML comments, in order and in linear time. It is more generous than CommonMark about
 * indentation, because an agent takes a fence for code however it is indented.
 */
export function* spansOf(text: string, withComments = true): Generator<Span> {
  const marks = withComments ? /`+|~{3,}|<!--/g : /`+|~{3,}/g;
  let noCommentEnd = false;
  for (let match; (match = marks.exec(text));) {
    const { 0: mark, index } = match;
    const start = index + mark.length;
    const prefix = mark.length >= 3 ? prefixOf(text, index) : undefined;
    if (mark === '<!--') {
      const end: number = noCommentEnd ? -1 : text.indexOf('-->', start - 2);
      noCommentEnd = end < 0;
      if (noCommentEnd && prefix === undefined) continue;
      marks.lastIndex = noCommentEnd ? text.length : end + 3;
      yield { kind: 'comment', start, end: noCommentEnd ? text.length : Math.max(end, start) };
      continue;
    }
    const lineEnd = prefix === undefined ? start : endOfLine(text, start);
    const info = text.slice(start, lineEnd).trim();
    if (prefix !== undefined && !(mark[0] === '`' && info.includes('`'))) {
      const [end, next] = closingFence(text, lineEnd, mark);
      marks.lastIndex = next;
      yield { kind: 'fence', start: Math.min(lineEnd + 1, end), end, info, prefix };
    } else if (mark[0] === '`' && text[index - 1] !== '\\') {
      const end = closingTicks(text, start, mark);
      if (end === undefined) continue;
      marks.lastIndex = end + mark.length;
      yield { kind: 'inline', start, end };
    }
  }
}

/** A fence's content without the indentation or quote marks of its container. Lines are kept. */
export function fenceContent(text: string, { start, end, prefix = '' }: Span): string {
  const content = text.slice(start, end);
  if (!prefix) return content;
  return content.replace(new RegExp(`^[ \\t${prefix.includes('>') ? '>' : ''}]{1,${prefix.length}}`, 'gm'), '');
}

/** What stands between the start of the line and an index, if it is only container marks. */
function prefixOf(text: string, index: number): string | undefined {
  const before = text.slice(Math.max(index - 80, 0), index);
  const lineStart = before.lastIndexOf('\n') + 1;
  const prefix = before.slice(lineStart);
  return (lineStart > 0 || index <= 80) && containerPrefix.test(prefix) ? prefix : undefined;
}

function endOfLine(text: string, index: number): number {
  const end = text.indexOf('\n', index);
  return end < 0 ? text.length : end;
}

/** Where the content ends, and where the text goes on. An unclosed fence runs to the end. */
function closingFence(text: string, from: number, mark: string): [end: number, next: number] {
  const runs = mark[0] === '`' ? /`{3,}/g : /~{3,}/g;
  runs.lastIndex = from;
  for (let run; (run = runs.exec(text));) {
    const prefix = run[0].length >= mark.length ? prefixOf(text, run.index) : undefined;
    if (prefix === undefined || /[^ \t>]/.test(prefix)) continue;
    const lineEnd = endOfLine(text, runs.lastIndex);
    if (text.slice(runs.lastIndex, lineEnd).trim() === '') return [run.index - prefix.length, lineEnd];
  }
  return [text.length, text.length];
}

/** Inline code may wrap, but does not cross a blank line or reach into a fence. */
function closingTicks(text: string, start: number, mark: string): number | undefined {
  const reach = text.slice(start, start + longestInline);
  const stops = /`+|\n[ \t>]*(?:\n|```|~~~|<!--)/g;
  for (let stop; (stop = stops.exec(reach)) && stop[0][0] === '`';) if (stop[0] === mark) return start + stop.index;
  return undefined;
}
