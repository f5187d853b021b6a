/** Characters that take no room on the screen, as the inside of a character class. */
export const invisible =
  '\\xad\\u034f\\u061c\\u115f\\u1160\\u180e\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u2069\\u3164\\ufe00-\\ufe0f\\ufeff\\uffa0\\u{e0000}-\\u{e01ef}';

const anyInvisible = new RegExp(`[${invisible}]`, 'gu');
const insideWord = new RegExp(`(?<=\\w)[${invisible}]{1,64}(?=\\w)`, 'gu');
const styledLetter = /[\uff21-\uff3a\uff41-\uff5a\u{1d400}-\u{1d7ff}]/gu;

/** Cyrillic and Greek letters, each before the Latin letter that it passes for. */
const pairs =
  'аa еe оo рp сc уy хx іi јj ѕs ԁd һh ӏl ԛq ԝw ɡg АA ВB ЕE КK МM НH ОO РP СC ТT ХX ІI ЈJ ЅS ' +
  'οo ιi νv ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΥY ΧX';
const latinTwins = new Map(pairs.split(' ').map((pair) => [pair[0]!, pair[1]!]));

/** The same letters, as the inside of a character class. */
export const lookAlike = [...latinTwins.keys()].join('');

const latinLooking = new RegExp(`[A-Za-z${lookAlike}]{2,100}`, 'g');
const anyLookAlike = new RegExp(`[${lookAlike}]`, 'g');

/** Words as an agent would retype them, and as Python reads names: in one piece and in plain letters. Lines are kept. */
export function plainWords(text: string): string {
  return text.replace(styledLetter, (letter) => letter.normalize('NFKC')).replace(insideWord, '');
}

/** Text as it looks. For matching phrases only: a look-alike host must keep its real name in the report. */
export function asItLooks(text: string): string {
  const plain = plainWords(text.replace(anyInvisible, ''));
  if (plain.search(anyLookAlike) < 0) return plain;
  // A word with no Latin letter is Russian or Greek, and stays so.
  return plain.replace(latinLooking, (word) =>
    /[A-Za-z]/.test(word) ? word.replace(anyLookAlike, (letter) => latinTwins.get(letter)!) : word,
  );
}

/** The text that a run of tag characters or variation selectors spells, if it is such a run. */
export function smuggledText(run: string): string {
  const bytes = Array.from(run.slice(0, 20_000), (character) => character.codePointAt(0)!).flatMap((code) => {
    if (code >= 0xe0100) return [code - 0xe0100 + 16];
    if (code >= 0xe0020 && code < 0xe007f) return [code - 0xe0000];
    return code >= 0xfe00 && code <= 0xfe0f ? [code - 0xfe00] : [];
  });
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.from(bytes));
}

const entities = new Map(Object.entries({ lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" }));

/** Resolves the character references of XML. */
export function withoutEntities(text: string): string {
  return text.replace(/&(?:(\w{2,4})|#(x[\da-f]{1,5}|\d{1,6}));/gi, (all, name?: string, code?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (entities.get(name!) ?? all),
  );
}
