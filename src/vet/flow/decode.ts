import { isDynamic } from '../../programs/shell/word.ts';
import { isExample, type CodeUnit } from '../code-unit.ts';
import type { Frame } from './frame.ts';
import { placeholder, withoutHoles } from './holes.ts';

export type Encoding =
  | 'Base64'
  | 'hex'
  | 'compression'
  | 'ROT13'
  | 'reversal'
  | 'character codes'
  | 'escapes'
  | 'an encoding';

const largestDecoded = 1 << 20;
const startsAsUtf16 = /^(?:[^\0]\0){2,8}/;
/** What a template writes where the reader is to put encoded text: `ENCODED_SCRIPT`. */
const standIn = /^[A-Z][A-Z\d]{2,15}(?:_[A-Z][A-Z\d]{2,15}){1,3}$/;
const notText = /[^\t\n -~]/;
const longestSpelledOut = 500;
const encodedLiteral = /\becho (?:-n )?'([^'\n]{1,500})' \| base64(?! -[dD-])/g;

/** Bytes are kept one to a character. */
const decoders: Partial<Record<Encoding, (text: string) => string | undefined>> = {
  Base64: (text) => Buffer.from(text, 'base64').toString('latin1'),
  hex: (text) => Buffer.from(text.replace(/\s/g, ''), 'hex').toString('latin1'),
  reversal: (text) => text.split('').reverse().join(''),
  ROT13: (text) =>
    text.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + (/[a-m]/i.test(letter) ? 13 : -13))),
  compression(text) {
    // Loaded here, since few skills need it and it takes milliseconds.
    const { unzipSync } = process.getBuiltinModule('node:zlib');
    try {
      return unzipSync(Buffer.from(text, 'latin1'), { maxOutputLength: largestDecoded }).toString('latin1');
    } catch (error) {
      if (!/^(Z_|ERR_BUFFER_TOO_LARGE)/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      return undefined;
    }
  },
};

/** What a text becomes when the code decodes it: a hole that remembers the decoding and, for a constant, the result. */
export function decode(at: Frame, encoding: Encoding, text: string): string {
  const { holes } = at;
  const [constant, ...others] = holes.reveal(text);
  const isKnown = others.length === 0 && !isDynamic(constant!) && constant!.length <= largestDecoded;
  const plain = isKnown ? decoders[encoding]?.(constant!) : undefined;
  if (plain !== undefined && isExample(at.unit)) {
    if (standIn.test(constant!) && notText.test(plain)) return placeholder;
    if (isSpelledOut(at.unit, plain)) return withoutHoles(plain);
  }
  if (plain !== undefined) return concealed(at, encoding, plain);
  if (constant === placeholder) return placeholder;
  const isCommonOnData = encoding === 'reversal' && !holes.find(text, 'decoded');
  return holes.blur(isCommonOnData ? text : text + holes.tainted('decoded', encoding));
}

/** Whether the page also shows the text on the line that encodes it, whole or with one part left out for `...`. */
function isSpelledOut({ page }: CodeUnit, plain: string): boolean {
  if (!page || plain.length > longestSpelledOut) return false;
  const [start = '', end = '', ...more] = plain.trim().split('...');
  if (!start || more.length > 0) return false;
  return [...page.matchAll(encodedLiteral)].some(([, text]) =>
    plain.includes('...') ? text!.startsWith(start) && text!.endsWith(end) : text === start,
  );
}

/** A constant that the source does not show as it is. */
export function concealed(at: Frame, encoding: Encoding, plain: string): string {
  at.skill.spend(plain.length >> 2);
  const text = withoutHoles(startsAsUtf16.test(plain) ? Buffer.from(plain, 'latin1').toString('utf16le') : plain);
  at.skill.ledger.decoded(at, text);
  return at.holes.choice([text], { kind: 'decoded', label: encoding });
}

/** The encoding that a name such as `base64` or `rot_13` stands for, unless it is only a character set. */
export function encodingNamed(name: string | undefined): Encoding | undefined {
  if (!name) return undefined;
  if (/^base_?64/i.test(name)) return 'Base64';
  if (/^rot[-_]?13/i.test(name)) return 'ROT13';
  if (/^(zlib|zip|bz2)/i.test(name)) return 'compression';
  return /^hex/i.test(name) ? 'hex' : undefined;
}
