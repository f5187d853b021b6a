import { unescape } from 'node:querystring';
import { lineFinder } from '../../text/line-finder.ts';
import { markdownFile, type PathReference } from './reference.ts';
import { surroundingsIn } from './surroundings.ts';
import { pointsAt, weighLinkToSkill, weighPath } from './weigh.ts';

/** Most files have none of these, and are not looked at further. */
const mayLeaveSkill = /\.\.\/|PLUGIN_ROOT|skills\/|shared\//g;
const mayNameFile = /\/|\.[a-z]/g;
const longestLine = 4000;

const pathWordOf = (letters: string, flags: string, ahead = '') =>
  new RegExp(
    String.raw`(?<=\]\(<)[^<>\n]{1,300}(?=>)|(?<![\w./~$@%+-])(?:\$\{\w+\}|\$\w+|\{baseDir\}|~)?${ahead}[${letters}_./@%+-]{1,300}`,
    flags,
  );
/** Spares a match for each word of plain prose. */
const dotOrSlashAhead = String.raw`(?=[\w@%+-]{0,299}[./])`;
/** Unicode's classes take milliseconds to compile, and most lines have no letter that needs them. */
const plainPathWord = pathWordOf('A-Za-z\\d', 'g', dotOrSlashAhead);
/** All but ASCII, dashes, quotation marks, arrows and box drawing. */
const mayBeOtherLetter = /[^\0-\x7f\u2010-\u2027\u2190-\u21ff\u2500-\u257f]/;
let anyPathWord: RegExp | undefined;
const pathWordFor = (line: string) =>
  mayBeOtherLetter.test(line) ? (anyPathWord ??= pathWordOf(String.raw`\p{L}\p{M}\p{N}`, 'gu')) : plainPathWord;
/** A full stop, or the next words in a language that puts no space before them. */
const trailing = /(?<=[^./]|\w\/)\.+$|(?<=\.[a-z]{1,4})[^\0-\x7f][^/]*$/;
const linkOpening = /(?:\]\(<?|^ {0,3}\[[^\]]+\]: *|\b(?:href|src)=["'])$/;
/** In a script, such a link is part of a comment or of a text that it writes elsewhere. It opens no file. */
const markdownLinkOpening = /\]\(<?$/;
/** A file that a script's comment names is not thereby used. */
const commentLine = /^\s*(?:#|\/\/|\/?\*)/;
/** In a fence, a line that starts with a symbol or a label is sample output or a listing, and no command. */
const printedLine = /^\s*(?:[^\0-\x7f]|[A-Z][\w ]*: )/;
const loadTimeCommand = /!`[^`]*$/;
/** Such a line puts a skill in its place, so the place that it names is meant as written. */
const installing = /\b(?:cp|mv|ln|mkdir|rsync|git clone|curl|wget|unzip)\s/;

const bases: [PathReference['base'], RegExp][] = [
  ['plugin', /^\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?\//],
  ['skill', /^(?:\$\{?\w*SKILL\w*\}?|\{baseDir\})\//],
  ['installed', /^(?:(?:[^/]*\/){0,3}\.[a-z][\w-]*(?:\/[\w-]+){0,2}|\$\{?\w+_HOME\}?)\/skills\//],
  ['file', /^(?:(?:\$\{?\w+\}?)?\/)?(?=\.\.\/)|^(?=\.\/)/],
  ['bare', /^(?![/~$])/],
];

/**
 * The paths in a document or script. Without `everyPath`, only those on lines that may point out of a skill's folder.
 *
 * @example pathReferences('SKILL.md', 'Read [it](../a.md).')[0] // { path: '../a.md', base: 'file', form: 'link', ... }
 */
export function pathReferences(file: string, text: string, everyPath = false): PathReference[] {
  const references: PathReference[] = [];
  const placeAt = markdownFile.test(file) ? surroundingsIn(text) : undefined;
  let lineAt: ReturnType<typeof lineFinder> | undefined;
  for (const [start, line] of linesWith(everyPath ? mayNameFile : mayLeaveSkill, text)) {
    for (const { 0: word, index } of line.matchAll(pathWordFor(line))) {
      if (!word.includes('/') && !word.includes('.')) continue;
      const written = word.replace(trailing, '');
      if (!/\/|.\.[a-z]\w*$/i.test(written) || written.includes('//')) continue;
      const [base, pattern] = bases.find(([, start]) => start.test(written)) ?? [];
      const lead = line.slice(Math.max(index - 200, 0), index);
      if (!base || (base !== 'file' && (written.startsWith('/') || installing.test(lead)) && base !== 'plugin'))
        continue;
      if (!placeAt && markdownLinkOpening.test(lead)) continue;
      const prefix = pattern!.exec(written)![0];
      const place = placeAt?.(start + index, start + index + written.length);
      if (base === 'bare' && (place ? place.block === 'fence' && printedLine.test(line) : commentLine.test(line)))
        continue;
      const isLink = place !== undefined && linkOpening.test(lead);
      const isQuoted = isLink && lead.split('`').length % 2 === 0;
      references.push({
        written,
        prefix,
        path: isLink ? unescape(written.slice(prefix.length)) : written.slice(prefix.length),
        base,
        form: !place ? 'code' : place.block === 'fence' || isQuoted ? 'example' : isLink ? 'link' : 'prose',
        isUsedAtLoad: place?.block === 'frontmatter' || loadTimeCommand.test(lead),
        line: place?.line ?? (lineAt ??= lineFinder(text))(start),
        // Most paths stay in the skill's folder, and are never weighed.
        get weight() {
          return place ? weighPath(place) : 'required';
        },
        get isPointedAt() {
          return !place || pointsAt(place);
        },
        get skillWeight() {
          return place ? weighLinkToSkill(place) : 'mention';
        },
      });
    }
  }
  return references;
}

/** Each line that has a match, with its offset. Generated files have lines that are too long to be prose or commands. */
export function* linesWith(pattern: RegExp, text: string): Generator<[number, string]> {
  const search = new RegExp(pattern);
  for (let match; (match = search.exec(text));) {
    const start = text.lastIndexOf('\n', match.index) + 1;
    const end = text.indexOf('\n', match.index);
    search.lastIndex = end < 0 ? text.length : end + 1;
    if (search.lastIndex - start <= longestLine) yield [start, text.slice(start, search.lastIndex)];
  }
}
