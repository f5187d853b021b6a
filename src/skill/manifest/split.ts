import type { ManifestProblem } from './problem.ts';

const openingFence = /^(\s*)---([^\S\n]*)\n/;
const opensBlock = /:(?: [|>][-+\d]*)?$/;

export interface Sections {
  /** The lines between the fences, with LF line ends; `undefined` if there is no frontmatter. */
  frontmatter: string | undefined;
  /** The file's line number of the first of those lines. */
  frontmatterLine: number;
  body: string;
  bodyLine: number;
  problems: ManifestProblem[];
}

const largestFrontmatter = 256 * 1024;

/** Parts a Markdown file at its `---` lines, overlooking a byte-order mark, line ends and stray white space. */
export function splitFrontmatter(original: string): Sections {
  const problems: ManifestProblem[] = [];
  if (original.startsWith('\ufeff')) {
    problems.push({ code: 'byte-order-mark', line: 1, message: 'the file starts with a byte-order mark' });
  }
  const text = original.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const without = (code: ManifestProblem['code'], message: string): Sections => ({
    frontmatter: undefined,
    frontmatterLine: 1,
    body: text,
    bodyLine: 1,
    problems: [...problems, { code, line: 1, message }],
  });

  const opening = openingFence.exec(text);
  if (!opening) {
    return text.slice(0, 64).includes('\0')
      ? without('not-utf8', 'the file is not UTF-8 text; save it as UTF-8, not UTF-16')
      : without('no-frontmatter', 'the file does not start with a `---` frontmatter block');
  }
  const rest = text.slice(opening[0].length);
  const closing = closingFence(rest);
  if (!closing) return without('unclosed-frontmatter', 'the frontmatter has no closing `---` line');
  if (closing.index > largestFrontmatter) return without('frontmatter-too-large', 'the frontmatter is over 256 KB');

  const frontmatter = rest.slice(0, closing.index);
  const frontmatterLine = opening[0].split('\n').length;
  const closingLine = frontmatterLine + frontmatter.split('\n').length - 1;
  if (opening[1]) {
    problems.push({ code: 'text-before-frontmatter', line: 1, message: 'white space comes before the opening `---`' });
  }
  if (opening[2] || closing[0].replace('\n', '') !== '---') {
    problems.push({
      code: 'fence-spacing',
      line: opening[2] ? frontmatterLine - 1 : closingLine,
      message: 'a `---` line has stray white space',
    });
  }
  return {
    frontmatter,
    frontmatterLine,
    body: rest.slice(closing.index + closing[0].length),
    bodyLine: closingLine + 1,
    problems,
  };
}

/** The first `---` line. An indented one counts only outside a block scalar, where it would be text. */
function closingFence(text: string): RegExpExecArray | undefined {
  const fenceOrKey = /(?<=^|\n)(?:([^\S\n]*)---[^\S\n]*(?:\n|$)|[^\s#][^\n]*)/g;
  let inBlock = false;
  for (let line; (line = fenceOrKey.exec(text));) {
    if (line[1] === undefined) inBlock = opensBlock.test(line[0].trimEnd());
    else if (line[1] === '' || !inBlock || line[1].length < 2) return line;
  }
  return undefined;
}
