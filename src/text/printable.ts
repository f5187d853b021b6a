/** Controls other than tab and line ends, bidirectional controls, zero-width spaces and tag characters. */
const unprintable =
  /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]|\r(?!\n)/gu;

/** Spells out characters that could drive a terminal or hide text, as `\x1b` or `\u{202e}`. */
export function printable(text: string): string {
  return text.replace(unprintable, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return hex.length <= 2 ? `\\x${hex.padStart(2, '0')}` : `\\u{${hex}}`;
  });
}

/** Text for one line of output: white space is collapsed, so it cannot forge further lines, and it is cut to `width`. */
export function oneLine(text: string, width = Infinity): string {
  const line = printable(text).replace(/\s+/g, ' ').trim();
  return line.length > width ? `${line.slice(0, Math.max(width - 1, 0)).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** Text that stays text in HTML or XML, inside a quoted attribute too. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
