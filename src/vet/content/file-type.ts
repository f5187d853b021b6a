import { isUtf8 } from 'node:buffer';
import { archiveFormat, asBuffer } from '../../archive/format.ts';
import { textWithin } from '../prose/ranges.ts';

export interface FileType {
  name: string;
  /** `sealed` is a container that there is no reader for. */
  family: 'text' | 'archive' | 'pdf' | 'media' | 'bytecode' | 'native' | 'sealed' | 'litter' | 'binary';
}

const signatures: [FileType['family'], Record<string, RegExp>][] = [
  [
    'native',
    {
      elf: /^\x7fELF/,
      exe: /^MZ/,
      'mach-o': /^(?:[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]|\xca\xfe\xba\xbe\0\0\0[\x01-\x1f])/,
      wasm: /^\0asm/,
    },
  ],
  [
    'bytecode',
    { pyc: /^.[\x0a-\x0f\xf2\xf3]\r\n/s, class: /^\xca\xfe\xba\xbe/, luac: /^\x1bL(?:ua|J)/, dex: /^dex\n0/ },
  ],
  [
    'media',
    {
      png: /^\x89PNG\r\n\x1a\n/,
      jpeg: /^\xff\xd8\xff/,
      gif: /^GIF8[79]a/,
      webp: /^RIFF.{4}WEBP/s,
      wav: /^RIFF.{4}WAVE/s,
      avi: /^RIFF.{4}AVI /s,
      bmp: /^BM.{4}\0{4}/s,
      ico: /^\0\0[\x01\x02]\0[^\0]\0/,
      icns: /^icns/,
      mp4: /^.{4}ftyp/s,
      font: /^(?:\0\x01\0\0|OTTO|true)\0/,
      woff: /^wOF[F2]/,
      'font-collection': /^ttcf\0/,
      eot: /^.{34}LP/s,
      tiff: /^(?:II\*\0|MM\0\*)/,
      emf: /^(?:\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a)/s,
      mp3: /^(?:ID3[\x02-\x04]|\xff[\xfb\xf3\xf2])/,
      ogg: /^OggS\0/,
      flac: /^fLaC/,
      midi: /^MThd\0\0\0\x06/,
      webm: /^\x1aE\xdf\xa3/,
    },
  ],
  [
    'sealed',
    {
      '7z': /^7z\xbc\xaf/,
      xz: /^\xfd7zXZ/,
      bzip2: /^BZh\d1AY/,
      rar: /^Rar!\x1a/,
      zstd: /^\(\xb5\/\xfd/,
      ole: /^\xd0\xcf\x11\xe0/,
      sqlite: /^SQLite format 3/,
      pickle: /^\x80[\x02-\x05]/,
    },
  ],
  ['litter', { 'apple-double': /^\0\x05\x16\x07/, 'ds-store': /^\0\0\0\x01Bud1/ }],
];

const utf8 = new TextDecoder();

/** Tells what a file is by its bytes alone. Text that merely starts with a magic word is still text. */
export function typeOf(bytes: Uint8Array): FileType {
  const buffer = asBuffer(bytes);
  const head = buffer.toString('latin1', 0, 64);
  if (/^%PDF-\d/.test(head) && buffer.includes('endobj')) return { name: 'pdf', family: 'pdf' };
  if (!buffer.includes(0) && isUtf8(bytes)) return { name: 'text', family: 'text' };

  const archive = archiveFormat(bytes);
  if (archive) return { name: archive, family: 'archive' };
  for (const [family, patterns] of signatures) {
    for (const [name, pattern] of Object.entries(patterns)) if (pattern.test(head)) return { name, family };
  }
  // Windows PowerShell saves scripts as UTF-16. A shell would skip the mark and run any plain text after it.
  if (head.startsWith('\xff\xfe') && !textWithin(bytes)) return { name: 'utf-16le', family: 'text' };
  if (head.startsWith('\xfe\xff') && !textWithin(bytes)) return { name: 'utf-16be', family: 'text' };
  return hasFewControls(bytes) ? { name: 'text', family: 'text' } : { name: 'binary', family: 'binary' };
}

/** A text file's content with LF line ends. A byte that is not valid becomes U+FFFD and hides nothing around it. */
export function decodeText(bytes: Uint8Array, { name }: FileType): string {
  const text = (name.startsWith('utf-16') ? new TextDecoder(name) : utf8).decode(bytes);
  return text.includes('\r') ? text.replaceAll('\r\n', '\n') : text;
}

/** Text in an old encoding, or with a stray byte, has almost no control characters. Packed data is a tenth controls. */
function hasFewControls(bytes: Uint8Array): boolean {
  let allowed = Math.min(2 + bytes.length / 100, 16);
  for (const byte of bytes) if (byte < 32 && (byte < 8 || byte > 13) && byte !== 27 && --allowed < 0) return false;
  return true;
}
