import { withoutHoles } from '../flow/holes.ts';

const escape = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U000([\da-fA-F]{5})|([0-7]{1,3})|([^]))/g;
const sixPlainCharacters = /(\\((x|u00)[2-7][\da-f]|[01][0-7]{2})){6}/i;
const named: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '', '\\': '\\', "'": "'", '"': '"' };

/** Resolves the backslash escapes that Python and `printf` share. */
export function unescape(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(escape, (all, ...groups) => {
    const [byte, unit, point, octal, other] = groups as (string | undefined)[];
    if (other) return named[other] ?? all;
    return withoutHoles(String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(byte ?? unit ?? point!, 16)));
  });
}

/** Text made of numeric escapes for plain characters is as unreadable as Base64. */
export function isSpelledInEscapes(written: string): boolean {
  return written.includes('\\') && sixPlainCharacters.test(written);
}
