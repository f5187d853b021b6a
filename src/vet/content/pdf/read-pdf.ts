import { asBuffer } from '../../../archive/format.ts';
import { quote, type Evidence, type Place } from '../../evidence.ts';
import { checkText } from '../../prose/check-text.ts';
import { takeLooseCommands } from '../../prose/loose-commands.ts';
import { Passage } from '../../prose/passage.ts';
import type { FileRecord, FileSummary } from '../../report.ts';
import { codeInDocument } from '../../rules/files.ts';
import { checkHidden } from '../../rules/hidden-text.ts';
import { unreadable } from '../../rules/unreadable.ts';
import { readStray } from '../read-media.ts';
import { inside, type ScannedFile, type BundleReader } from '../reader.ts';
import { objectsOf, type PdfObject } from './objects.ts';
import { literalAt, pdfText } from './text.ts';

/** Acrobat's own helpers, which every form with a date or number field calls. */
const fieldFormat = /^\s*AF\w+\([^()]*\);?\s*$/;

/** Reads a PDF's text, actions and attachments. Pictures in it are not looked at. */
export async function readPdf(reader: BundleReader, item: ScannedFile): Promise<FileSummary> {
  const { evidence } = reader;
  const file = asBuffer(item.bytes);
  const place = { file: item.path, line: 1 };
  const source = file.toString('latin1');
  if (/\/Encrypt\s{0,9}(?:\d{1,10} \d{1,5} R|<<)/.test(source))
    return unreadable(evidence, item.path, 'pdf', 'is encrypted');
  const objects = objectsOf(file, reader.budget);
  if (!objects) return unreadable(evidence, item.path, 'pdf', 'has too many objects');

  const attached = new Set(
    objects.flatMap(({ head }) => /\/EF\s*<<\s*\/U?F\s+(\d+)/.exec(head)?.[1] ?? []).map(Number),
  );
  const contents: FileRecord[] = [];
  for (const object of objects) {
    checkActions(evidence, place, object);
    const { id, head, stream } = object;
    if (!stream || !(attached.has(id) || /\/EmbeddedFile\b/.test(head))) continue;
    reader.budget.admit(item.path, 0);
    contents.push(await reader.read(inside(item, `attachment-${id}`, stream, 'a PDF')));
  }
  const end = source.lastIndexOf('%%EOF');
  if (end >= 0) contents.push(...(await readStray(reader, item, file.subarray(end + 5), 'a PDF')));
  // A shell skips the header as a comment and runs the lines after it.
  checkHidden(evidence, place, 'text before the first object', source.slice(0, source.search(/\d obj/)));

  const { all, hidden } = pdfText(objects);
  checkHidden(evidence, place, 'text that is not visible', hidden);
  takeLooseCommands(evidence, checkText(evidence, new Passage(place, all)));
  const filter = objects.find((object) => object.unknownFilter)?.unknownFilter;
  const summary: FileSummary = filter
    ? unreadable(evidence, item.path, 'pdf', `has a stream encoded with ${filter}`)
    : { type: 'pdf', read: 'parsed' };
  return { ...summary, ...(contents.length > 0 && { contents }) };
}

function checkActions(evidence: Evidence, place: Place, { head }: PdfObject): void {
  if (/\/S\s*\/Launch\b/.test(head)) evidence.find(codeInDocument, place, `starts a program: ${quote(head)}`);
  const starts = /(\/JS\b\s*)?\(|\/JS\s*[<\d]/g;
  for (let start; (start = starts.exec(head));) {
    if (!start[0].endsWith('(')) {
      evidence.find(codeInDocument, place, 'runs JavaScript');
      continue;
    }
    const { value, end } = literalAt(head, starts.lastIndex);
    const text = value.replace(/^\xfe\xff|\0/g, '');
    starts.lastIndex = end;
    if (start[1] && !fieldFormat.test(text)) evidence.find(codeInDocument, place, `runs the JavaScript ${quote(text)}`);
    else if (text.length > 20) checkHidden(evidence, place, 'its metadata', text);
  }
}
