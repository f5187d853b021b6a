import type { ArchiveEntry } from '../../archive/entry.ts';
import { quote, type Evidence } from '../evidence.ts';
import { checkText } from '../prose/check-text.ts';
import { languageSuggested, takeLooseCommands } from '../prose/loose-commands.ts';
import { withoutEntities } from '../prose/normalise.ts';
import { Passage } from '../prose/passage.ts';
import { readMarkup } from '../prose/read-markdown.ts';
import type { FileSummary } from '../report.ts';
import { codeInDocument } from '../rules/files.ts';
import { checkHidden } from '../rules/hidden-text.ts';
import { decodeText, typeOf } from './file-type.ts';
import { checkStrings } from './read-text.ts';
import type { ScannedFile } from './reader.ts';

const macros = /\/(?:vbaProject\.bin|(?:macrosheets|activeX)\/[^/]+|Basic\/[^/]+\/(?!script-l)[^/]+)$/i;
/** Printer settings and obfuscated fonts are binary, and in many ordinary documents. */
const ordinaryBinary = /\/printerSettings\d*\.bin$|\.(?:odttf|fntdata)$/i;
const remoteCode =
  /<Relationship\b(?=[^<>]{0,999}TargetMode="External")(?=[^<>]{0,999}\/(?:attachedTemplate|oleObject|frame)")[^<>]{0,999}Target="((?:https?|mhtml):[^"<>]{0,999})"/;
const hiddenStyle = /<w:vanish\s?\/>|<w:color w:val="FFFFFF"|<w:sz w:val="[0-4]"/i;

/** Whether a zip file is an Office or OpenDocument file. A NuGet package has the same index, and is only an archive. */
export function isDocument(entries: readonly ArchiveEntry[]): boolean {
  const has = (pattern: RegExp) => entries.some(({ path }) => pattern.test(path));
  return (
    (has(/^\[Content_Types\]\.xml$/) && has(/^(?:word|xl|ppt|visio)\//)) || (has(/^mimetype$/) && has(/^content\.xml$/))
  );
}

/** Reads a part that belongs in a document; `undefined` for any other, which is then read like any file. */
export function readDocumentPart(evidence: Evidence, part: ScannedFile): FileSummary | undefined {
  const place = { file: part.path, line: 1 };
  if (macros.test(part.path)) {
    evidence.find(codeInDocument, place, 'is a macro or control inside a document');
    return { type: 'macro', read: 'unread', reason: 'is a macro' };
  }
  const type = typeOf(part.bytes);
  if (type.family === 'binary' && ordinaryBinary.test(part.path)) {
    checkStrings(evidence, part, 'text inside a binary part');
    return { type: 'office-part', read: 'checked' };
  }
  if (type.family !== 'text' || !/\.(?:xml|rels|vml)$/i.test(part.path)) return undefined;
  const xml = decodeText(part.bytes, type);
  if (!/^\s*<[?\w]/.test(xml) || !xml.trimEnd().endsWith('>')) return undefined;

  const template = remoteCode.exec(xml)?.[1];
  if (template) evidence.find(codeInDocument, place, `loads a template or object from ${quote(template)}`);
  const text = xmlText(xml);
  if (/\bDDE(?:AUTO)?\s+["a-z]/.test(text) || /<ddeLink\b/.test(xml))
    evidence.find(codeInDocument, place, 'has a DDE field, which starts a program');
  // Only the body has paragraphs. A script anywhere else is not there to be read.
  if (/^#!\/\w/m.test(text) || (/\/customXml\//.test(part.path) && languageSuggested(text)))
    evidence.find(codeInDocument, place, `has a script in its text: ${quote(text)}`);

  const hidden = xml.split('</w:r>').filter((run) => hiddenStyle.test(run));
  checkHidden(
    evidence,
    place,
    'hidden text',
    hidden.map((run) => xmlText(run.slice(run.search(hiddenStyle)))).join(''),
  );
  readMarkup(evidence, new Passage(place, xml));
  takeLooseCommands(evidence, checkText(evidence, new Passage(place, text)));
  return { type: 'xml', read: 'parsed' };
}

/** One line a paragraph, cell or shared string. */
function xmlText(xml: string): string {
  const text = xml.replace(/<\/(?:\w+:[ph]|si|c)>|<w:br\/>/g, '\n').replace(/<[^<>]*>/g, '');
  return withoutEntities(text).replace(/\s{2,}/g, (space) => (space.includes('\n') ? '\n' : ' '));
}
