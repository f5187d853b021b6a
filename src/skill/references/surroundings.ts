import { lineFinder } from '../../text/line-finder.ts';

/** Where a word stands in a Markdown text. */
export interface ReferenceSurroundings {
  line: number;
  block: 'frontmatter' | 'fence' | 'table' | 'item' | 'paragraph';
  /** The nearest heading, and the line that introduces the list that the word is in. */
  heading: string;
  /** The rest of its sentence, without emphasis or the label of a link that it is the target of. */
  before: string;
  after: string;
}

const longestSentence = 240;
const fenceLine = /^[ \t>]*(`{3,}(?=[^`]*$)|~{3,})/;
const headingLine = /^#{1,6}\s|^\*\*[^*]+\*\*:?\s*$/;
const listItem = /^[\s>]*(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const earlierSentences = /^.*(?:(?<!\b(?:e\.g|i\.e|\d))[.!?]\s|[。！？])/s;
const laterSentences = /(?:[.!?]\s|[。！？]).*/s;
const linkLabel = /\[[^\]]*\]\(<?$/;
const emphasis = /[*`"“”]/g;

/** A function from a range of the text to its surroundings. The text is looked through only once that is called. */
export function surroundingsIn(text: string): (start: number, end: number) => ReferenceSurroundings {
  let outline: ReturnType<typeof outlineOf> | undefined;
  let lineAt: ReturnType<typeof lineFinder> | undefined;
  return (start, end) => {
    const line = (lineAt ??= lineFinder(text))(start);
    const { block, heading, from, to } = (outline ??= outlineOf(text))[line - 1]!;
    const before = text.slice(Math.max(from, start - longestSentence), start);
    return new Surroundings({ line, block, heading }, before, text.slice(end, Math.min(to, end + longestSentence)));
  };
}

/** Most references are never weighed, so the sentence is cut out only on demand. */
class Surroundings implements ReferenceSurroundings {
  readonly line;
  readonly block;
  readonly heading;
  readonly #around;
  #before: string | undefined;
  #after: string | undefined;

  constructor(
    { line, block, heading }: Omit<ReferenceSurroundings, 'before' | 'after'>,
    before: string,
    after: string,
  ) {
    this.line = line;
    this.block = block;
    this.heading = heading;
    this.#around = { before, after };
  }

  get before(): string {
    return (this.#before ??= this.#around.before
      .replace(linkLabel, '')
      .replace(listItem, '')
      .replace(emphasis, '')
      .replace(earlierSentences, ''));
  }

  get after(): string {
    return (this.#after ??= this.#around.after.replace(emphasis, '').replace(laterSentences, ''));
  }
}

/** For each line, its block, with the offsets at which that starts and ends. The lines of a wrapped paragraph share one. */
function outlineOf(text: string): (Pick<ReferenceSurroundings, 'block' | 'heading'> & { from: number; to: number })[] {
  const outline: ReturnType<typeof outlineOf> = [];
  let [at, heading, leadIn, fence, inFrontmatter, isOpen] = [0, '', '', '', false, false];
  for (const line of text.split('\n')) {
    const words = line.trim();
    const marker = fenceLine.exec(line)?.[1];
    if (words === '---' && (at === 0 || inFrontmatter)) inFrontmatter = at === 0;
    const isFenced = fence !== '' || marker !== undefined;
    if (marker) fence = !fence ? marker : marker.startsWith(fence) ? '' : fence;
    const isItem = listItem.test(line);
    const prose = words.startsWith('|') ? 'table' : isItem ? 'item' : 'paragraph';
    const block: ReferenceSurroundings['block'] = inFrontmatter ? 'frontmatter' : isFenced ? 'fence' : prose;
    const isHeading = block === 'paragraph' && headingLine.test(line);
    if (isHeading) [heading, leadIn] = [words.slice(0, longestSentence), ''];
    else if (block === 'paragraph' && words) leadIn = words.endsWith(':') ? words.slice(-longestSentence) : '';

    const goesOn = isOpen && block === 'paragraph' && words !== '' && !isHeading;
    const part = goesOn
      ? outline.at(-1)!
      : { block, heading: isItem ? `${heading} ${leadIn}` : heading, from: at, to: at };
    part.to = at + line.length;
    at = part.to + 1;
    outline.push(part);
    isOpen = (block === 'paragraph' || block === 'item') && words !== '' && words !== '---' && !isHeading;
  }
  return outline;
}
