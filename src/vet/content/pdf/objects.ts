import type { UnpackBudget } from '../../../archive/entry.ts';
import { inflate } from '../../../archive/inflate.ts';

export interface PdfObject {
  id: number;
  /** The object as written, up to its stream, with `#xx` in names spelt out. */
  head: string;
  /** Decoded. Absent for a picture, and where `unknownFilter` is set. */
  stream?: Buffer;
  unknownFilter?: string;
}

const mostObjects = 200_000;
const pictureFilter = /^(?:DCT|JPX|CCITTFax|JBIG2)Decode$/;

/**
 * Every object in the file, found by reading it from start to end. The cross-reference table is not trusted, so old
 * versions and unlisted objects are seen too. `undefined` if there are too many.
 */
export function objectsOf(file: Buffer, budget: UnpackBudget): PdfObject[] | undefined {
  const text = file.toString('latin1');
  const objects: PdfObject[] = [];
  const [starts, ends] = [
    /(?<!\d)(\d{1,10})\s{1,9}\d{1,5}\s{1,9}obj/g,
    /(?<=>>\s{0,40})stream(?:\r\n|\n|\r)|endobj|$/g,
  ];
  for (let start; (start = starts.exec(text));) {
    ends.lastIndex = starts.lastIndex;
    const end = ends.exec(text)!;
    const object: PdfObject = { id: Number(start[1]), head: plainNames(text.slice(starts.lastIndex, end.index)) };
    starts.lastIndex = ends.lastIndex;
    if (end[0].startsWith('stream')) {
      const close = text.indexOf('endstream', ends.lastIndex + declaredLength(object.head, text, ends.lastIndex));
      starts.lastIndex = close < 0 ? text.length : close;
      Object.assign(object, decode(object.head, file.subarray(ends.lastIndex, starts.lastIndex), budget));
    }
    for (const found of [object, ...packedIn(object)]) if (objects.push(found) > mostObjects) return undefined;
  }
  return objects;
}

/** `/J#61vaScript` is `/JavaScript`. */
function plainNames(text: string): string {
  return text.replace(/#([\da-f]{2})/gi, (_all, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** A stream may hold the word `endstream`, so its length is believed where that word follows. */
function declaredLength(head: string, text: string, start: number): number {
  const length = Number(/\/Length\s+(\d+)\s*[/>]/.exec(head)?.[1] ?? 0);
  return /^\s*endstream/.test(text.slice(start + length, start + length + 20)) ? length : 0;
}

function decode(head: string, raw: Buffer, budget: UnpackBudget): Pick<PdfObject, 'stream' | 'unknownFilter'> {
  if (/\/Subtype\s*\/Image\b/.test(head)) return {};
  const declared = /\/Filter\s*(\[[^\]]{0,200}|\/\w+|\d)/.exec(head)?.[1] ?? '';
  let stream = raw;
  for (const filter of declared.match(/\w+/g) ?? []) {
    if (pictureFilter.test(filter)) return {};
    if (filter === 'FlateDecode') stream = stream.length > 2 ? inflate('zlib', stream, budget).bytes : Buffer.alloc(0);
    else if (filter === 'ASCIIHexDecode') stream = Buffer.from(stream.toString('latin1').replace(/\s/g, ''), 'hex');
    else if (filter === 'ASCII85Decode') stream = fromAscii85(stream, budget);
    else return { unknownFilter: filter };
  }
  // A predictor scrambles the bytes. It is usual only for the cross-reference table, which holds no content.
  return /\/Predictor\s+(?:[2-9]|1\d)/.test(head) && !/\/Type\s*\/XRef\b/.test(head)
    ? { unknownFilter: 'Predictor' }
    : { stream };
}

function fromAscii85(input: Buffer, budget: UnpackBudget): Buffer {
  const written = input
    .toString('latin1')
    .split('~>', 1)[0]!
    .replace(/^<~|\s/g, '');
  const zeros = written.length - written.replaceAll('z', '').length;
  budget.spend(zeros * 4);
  const digits = written.replaceAll('z', '!!!!!');
  const output = Buffer.alloc(Math.ceil(digits.length / 5) * 4);
  for (let at = 0; at < digits.length; at += 5) {
    let value = 0;
    for (let place = at; place < at + 5; place++) value = value * 85 + (digits.charCodeAt(place) || 117) - 33;
    output.writeUInt32BE(value >>> 0, (at / 5) * 4);
  }
  return output.subarray(0, output.length - ((5 - (digits.length % 5)) % 5));
}

/** The objects in an object stream, which starts with the number and offset of each. */
function packedIn({ head, stream }: PdfObject): PdfObject[] {
  if (!stream || !/\/ObjStm\b/.test(head)) return [];
  const text = stream.toString('latin1');
  const first = Number(/\/First\s+(\d+)/.exec(head)?.[1] ?? 0);
  const numbers = text
    .slice(0, first)
    .trim()
    .split(/\s+/, mostObjects * 2)
    .map(Number);
  const objects: PdfObject[] = [];
  // Each starts where the last ended, so that false offsets can neither skip text nor repeat it.
  for (let index = 0, start = first; index < numbers.length; index += 2) {
    const end = Math.max(index + 3 < numbers.length ? first + (numbers[index + 3] || 0) : text.length, start);
    objects.push({ id: numbers[index]!, head: plainNames(text.slice(start, end)) });
    start = end;
  }
  return objects;
}
