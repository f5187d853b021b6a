import parseExpression from 'spdx-expression-parse';
import spdxIds from 'spdx-license-ids/index.json' with { type: 'json' };
import { textOf } from '../files/text-of.ts';
import { manifestOf, type Bundle } from './bundle.ts';
import { licenceOfText } from './licence-texts.ts';
import { declaredLicence, isLicenceFile } from './release.ts';

/** What a skill says of its licence. With no field set, it says nothing. */
export interface Licence {
  /** An SPDX id or expression, such as `MIT` or `Apache-2.0 AND CC-BY-4.0`. It is set only where that is certain. */
  spdx?: string;
  /** The `license` of its frontmatter, or of a plugin's manifest, as written. */
  declared?: string;
  /** The licence files at its root. */
  files: string[];
}

const longestExpression = 200;
const largestLicenceFile = 128 * 1024;
const idsByLowerCase = new Map(spdxIds.map((id) => [id.toLowerCase(), id]));
const apacheInWords = /^apache(?: licen[cs]e)?,? (?:version |v)?2(?:\.0)?(?: licen[cs]e)?$/i;
/** Frontmatter that only points at a file: "LICENSE", "See LICENSE.md", "Complete terms in LICENSE.txt". */
const pointsAtFile = /^(?:see |(?:complete |full )?terms (?:are )?in )?(?:\.\/)?(?:licen[cs]e|copying)(?:\.\w+)?\.?$/i;

/**
 * Reads the frontmatter and the licence files. The frontmatter decides, unless it only points at a file. There is no
 * id for terms that are not a standard text, nor where a file holds a licence that the frontmatter does not name.
 *
 * @example licenceOf(bundle); // { spdx: 'Apache-2.0', declared: 'Complete terms in LICENSE.txt', files: ['LICENSE.txt'] }
 */
export function licenceOf(bundle: Bundle): Licence {
  const declared = declaredLicence(manifestOf(bundle), bundle);
  const files = bundle.files.filter(({ path }) => isLicenceFile(path));
  const inFiles = files.map(({ bytes }) =>
    bytes.length > largestLicenceFile ? undefined : licenceOfText(textOf(bytes) ?? ''),
  );
  return { spdx: agreedLicence(declared, inFiles), declared, files: files.map(({ path }) => path) };
}

/** In policy's words: an SPDX expression, or `other`. `undefined` if the skill says nothing. */
export function statedLicence(bundle: Bundle): string | undefined {
  const { spdx, declared, files } = licenceOf(bundle);
  return spdx ?? (declared !== undefined || files.length > 0 ? 'other' : undefined);
}

function agreedLicence(declared: string | undefined, inFiles: (string | undefined)[]): string | undefined {
  if (declared === undefined || pointsAtFile.test(declared))
    return new Set(inFiles).size === 1 ? inFiles[0] : undefined;
  const expression = spdxExpression(declared);
  const named = expression?.split(/[\s()]+/);
  return inFiles.every((id) => id === undefined || named?.includes(id)) ? expression : undefined;
}

/** @example spdxExpression('mit or apache-2.0'); // 'MIT OR Apache-2.0' */
export function spdxExpression(text: string): string | undefined {
  if (text.length > longestExpression) return undefined;
  const plain = text.trim().replace(/\s+/g, ' ');
  if (apacheInWords.test(plain)) return 'Apache-2.0';
  const expression = plain
    .replace(/ licen[cs]e$/i, '')
    .replace(/[\w.-]+/g, (word) =>
      /^(and|or|with)$/i.test(word) ? word.toUpperCase() : (idsByLowerCase.get(word.toLowerCase()) ?? word),
    );
  try {
    parseExpression(expression);
    return expression;
  } catch {
    // The parser has no error class of its own: whatever it throws says that this is no expression.
    return undefined;
  }
}
