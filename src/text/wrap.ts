/** Breaks one line of text at spaces, into lines of at most `width` characters, or 30 if that is more. */
export function wrap(text: string, width: number): string[] {
  const most = Math.max(width, 30);
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{1,${most}}`, 'gu')) ?? [];
}
