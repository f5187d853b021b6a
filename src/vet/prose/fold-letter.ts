/** What `foldLetter` gives for characters that are no letter. */
export const separator = 1;
export const space = 2;
export const accent = 3;

const spaceLike = /[\s*'’-]/;
const accentLike = /[\p{Mn}\u0640\u200c]/u;
/** In these scripts a combining mark is a vowel. The dot below a Devanagari letter is optional. */
const vowelSign = /[\u0900-\u093b\u093d-\u0e7f]/;
const plainTwins: Record<string, string> = { ı: 'i', ł: 'l', đ: 'd', ς: 'σ', ى: 'ي', ی: 'ي', ک: 'ك' };

const folded = new Uint16Array(0x10000);

/** A character in lower case and without its accent. */
export function foldLetter(code: number): number {
  return folded[code] || (folded[code] = foldCharacter(String.fromCharCode(code)));
}

/** Thai, and the scripts of East Asia. */
export function isUnspacedLetter(letter: number): boolean {
  return letter >= 0x0e00 && (letter >= 0x3040 || letter < 0x0e80);
}

function foldCharacter(character: string): number {
  if (spaceLike.test(character)) return space;
  if (accentLike.test(character) && !vowelSign.test(character)) return accent;
  if (!/[\p{L}\p{M}\d]/u.test(character)) return separator;
  const lower = isUnspacedLetter(character.charCodeAt(0)) ? character : character.toLowerCase().normalize('NFD')[0]!;
  return (plainTwins[lower] ?? lower).charCodeAt(0);
}
