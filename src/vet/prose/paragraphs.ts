import { findWords, longestSearched } from './find-words.ts';
import type { Passage } from './passage.ts';
import type { Sentence } from './sentence.ts';
import { bitsAt } from './word-trie.ts';

/** A paragraph, heading, list item or table row; in code or data, one line. */
export interface Paragraph {
  start: number;
  end: number;
  isCode: boolean;
  /** The concepts that its words have in any language, as bits: a quick test before it is read closely. */
  bits: number;
  /** The paragraph or heading that introduces its list or fence. */
  lead?: Paragraph;
  /** The heading that it stands under. */
  heading?: Paragraph;
  /** For a row of a table, the table's first row. */
  header?: Paragraph;
  /** Filled in once it is read closely. */
  sentences?: Sentence[];
}

const lineStart =
  /[ \t>]*(?:(`{3,}|~{3,})([\w-]*)|(#{1,6}) |([-*+] |\d{1,3}[.)] |\||[\w-]{1,30}: )|(?=(\n|$|-{3,}\n))|)/y;
const noMarks: string[] = [];
const proseFence = /^(?:text|txt|md|markdown|prompt)$/;
/** A line of code that holds a sentence: five plain words in a row, or another script than Latin. */
const holdsSentence = / [a-z]+ [a-z]+ [a-zA-Z]+ [a-z]|[\xc0-\u1fff\u3040-\ud7ff]/;
/** A format for data, or what a skill's own tests and evaluations are fed. A page among those is still a page. */
const dataFile =
  /\.(?:jsonc?|jsonl|ipynb|toml|csv|tsv|css|lock|xsd|svg)$|(?:^|[/_-])(?:fixtures|testdata|evals?)[/._](?!.*\.(?:md[xc]?|markdown)$|md$)/i;

/** A longer one is read in overlapping pieces, since each command in it looks through its sentences. */
const longestParagraph = longestSearched;
const overlap = 700;

const known = new WeakMap<Passage, Paragraph[]>();

/** The paragraphs of a text, in order. Lines of code that hold no sentence are left out, but a fence's first line is not. */
export function paragraphsOf(passage: Passage, isCode = false): Paragraph[] {
  const paragraphs = known.get(passage) ?? split(passage.text, isCode || dataFile.test(passage.file));
  known.set(passage, paragraphs);
  return paragraphs;
}

/** The last paragraph that starts at or before an index. */
export function paragraphAt(passage: Passage, index: number): Paragraph | undefined {
  const paragraphs = paragraphsOf(passage);
  let [low, high] = [0, paragraphs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (paragraphs[middle]!.start <= index) low = middle + 1;
    else high = middle;
  }
  return paragraphs[low - 1];
}

function split(text: string, allCode: boolean): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  const headings: Paragraph[] = [];
  let [open, lead]: (Paragraph | undefined)[] = [];
  let fence: { mark: string; isCode: boolean } | undefined;
  const add = (start: number, end: number, isCode: boolean, introduced?: Paragraph) => {
    paragraphs.push({ start, end, isCode, bits: 0, lead: introduced, heading: headings.at(-1) });
    return paragraphs.at(-1)!;
  };
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    lineStart.lastIndex = start;
    const { 1: mark, 2: tag = '', 3: level, 4: item, 5: blank } = allCode ? noMarks : lineStart.exec(text)!;
    if (mark && (!fence || (mark.startsWith(fence.mark) && !tag))) {
      fence = fence ? undefined : { mark, isCode: !proseFence.test(tag) };
      if (fence) add(start, start, true, lead);
      else lead = undefined;
      open = undefined;
    } else if (allCode || fence?.isCode) {
      if (end - start > 12 && holdsSentence.test(text.slice(start, end))) add(start, end, true, lead);
    } else if (blank !== undefined) open = undefined;
    else if (level && !fence) {
      headings.length = Math.min(headings.length, level.length - 1);
      lead = add(start, end, false);
      while (headings.length < level.length) headings.push(lead);
      open = undefined;
    } else if (open && !item) open.end = end;
    else {
      const header = item === '|' ? open?.header : undefined;
      open = add(start, end, false, item || fence ? lead : undefined);
      if (item === '|') open.header = header ?? open;
      if (!fence && (!item || text[end - 1] === ':')) lead = open;
    }
  }
  const pieces = paragraphs.flatMap(piecesOf);
  let current: Paragraph;
  const note = (node: number) => void (current.bits |= bitsAt(node));
  for (current of pieces) findWords(text.slice(current.start, current.end), note);
  return pieces;
}

function piecesOf(paragraph: Paragraph): Paragraph | Paragraph[] {
  const { start, end } = paragraph;
  if (end - start <= longestParagraph) return paragraph;
  const step = longestParagraph - overlap;
  return Array.from({ length: Math.ceil((end - start - overlap) / step) }, (_, index) => ({
    ...paragraph,
    start: start + index * step,
    end: Math.min(start + index * step + longestParagraph, end),
  }));
}
