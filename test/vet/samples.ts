import { crc32, deflateSync } from 'node:zlib';
import { createBundle } from '../../src/skill/bundle.ts';
import { vet } from '../../src/vet/vet.ts';
import { zipOf } from '../support/archives.ts';
import { skillText } from '../support/files.ts';

/** Scans `{ path: text | bytes | executable(text) }`, with a plain SKILL.md unless one is given. */
export function vetFiles(files) {
  const all = { 'SKILL.md': skillText('sample'), ...files };
  const fileAt = (path) => ({
    path,
    bytes: Buffer.from(all[path].content ?? all[path]),
    executable: all[path].mode === 0o755,
  });
  return vet(createBundle(Object.keys(all).map(fileAt)));
}

export const body = (text, more = '') => ({ 'SKILL.md': skillText('sample', { body: `${text}\n`, more }) });
export const binary = (text) => Buffer.from(text, 'latin1');
export const join = (...parts) => Buffer.concat(parts.map((part) => (typeof part === 'string' ? binary(part) : part)));

/** Bytes with no pattern, the same each time. */
export const noise = (length) => Buffer.from(Array.from({ length }, (_, index) => crc32(String(index)) & 255));

export const inTags = (text) =>
  Array.from(text, (letter: string) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');
export const inSelectors = (text) =>
  Array.from(Buffer.from(text), (byte) => String.fromCodePoint(0xe0100 + byte - 16)).join('');

function number(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** One grey pixel, with any further chunks. */
export function png(chunks = {}) {
  const all = {
    IHDR: join(number(1), number(1), '\x08\0\0\0\0'),
    ...chunks,
    IDAT: deflateSync(binary('\0\x80')),
    IEND: '',
  };
  const chunk = ([name, data]) => join(number(data.length), name, data, number(crc32(join(name, data))));
  return join('\x89PNG\r\n\x1a\n', ...Object.entries(all).map(chunk));
}

export const gif = binary('GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;');
export const jpeg = binary(
  '\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0\xff\xda\0\x02\x12\xff\0\x34\xff\xd9',
);

export const paragraph = (text, style = '') => `<w:p><w:r><w:rPr>${style}</w:rPr><w:t>${text}</w:t></w:r></w:p>`;

export function docx(paragraphs = paragraph('Quarterly report'), parts = {}) {
  return zipOf({
    '[Content_Types].xml': '<?xml version="1.0"?><Types/>',
    'word/document.xml': `<?xml version="1.0"?><w:document><w:body>${paragraphs}</w:body></w:document>`,
    ...parts,
  });
}

export function pdfStream(content, keys = '') {
  const packed = deflateSync(content);
  return join(`<< ${keys} /Filter /FlateDecode /Length ${packed.length} >>\nstream\n`, packed, '\nendstream');
}

/** One page that draws `content`. Further objects are numbered from 5. */
export function pdf(
  content = 'BT /F1 12 Tf (Quarterly report) Tj ET',
  { catalog = '', objects = [], trailer = '' } = {},
) {
  const all = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F2 5 0 R >> >> >>',
    pdfStream(content),
    ...objects,
  ];
  const written = all.map((object, index) => join(`${index + 1} 0 obj\n`, object, '\nendobj\n'));
  return join('%PDF-1.7\n', ...written, `trailer\n<< /Root 1 0 R ${trailer} >>\n%%EOF\n`);
}

export function notebook(...cells) {
  const cell = ([kind, source]) => ({ cell_type: kind, metadata: {}, source: source.split(/(?<=\n)/) });
  return JSON.stringify({ cells: cells.map(cell), metadata: {}, nbformat: 4 }, null, 1);
}
