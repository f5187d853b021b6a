const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** @example unquotePath(String.raw`r\303\251sum\303\251.md`) // 'résumé.md' */
export function unquotePath(quoted: string): string {
  return quoted.replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) => {
    if (!octal) return escapes[letter] ?? letter;
    return new TextDecoder().decode(Uint8Array.from(octal.slice(1).split('\\'), (digits) => parseInt(digits, 8)));
  });
}
