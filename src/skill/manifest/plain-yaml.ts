const oneLineValue = /^ +(\S[^\n]*)\n*$/;
const controlCharacter = /[\0-\x09\x0b-\x1f\x7f-\x9f\ufeff]/;
const simplyQuoted = /^(?:"[^"\\]*"|'[^']*')$/;
const yamlSyntax = /: | #|[:\s]$|^(?:true|false|null)$/i;
/** Its style, whether it drops the last line end, its lines, and their indent. */
const block = /^(?: +([|>])(-?))?\n(( +)\S[^]*)$/;
const nestedKey = /^([a-z][\w-]{0,200}):(.*)$/i;

/**
 * The value that is written after a top-level key's colon, if it has one of the few forms that most frontmatter keeps to:
 * a line of text, a switch, a block of text, or a flat list or mapping. That spares loading the YAML library.
 */
export function plainValue(source: string): unknown {
  if (controlCharacter.test(source)) return undefined;
  const [, style, strips, text, indent = ''] = block.exec(source) ?? [];
  if (!text) return plainScalar(source);

  const written = text.replace(/\n+$/, '').split('\n');
  if (!written.every((line) => line === '' || (line.startsWith(indent) && line.trim()))) return undefined;
  const lines = written.map((line) => line.slice(indent.length));
  const end = strips ? '' : '\n';
  if (style === '|') return lines.join('\n') + end;
  if (style === '>') return lines.every((line) => /^\S/.test(line)) ? lines.join(' ') + end : undefined;

  const items = lines.map((line) => (line.startsWith('-') ? plainScalar(line.slice(1)) : undefined));
  if (!items.includes(undefined)) return items;
  const pairs = lines.map((line) => nestedKey.exec(line) ?? []).map(([, key, rest = '']) => [key, plainScalar(rest)]);
  return pairs.every(([key, value]) => isPlainKey(String(key)) && value !== undefined)
    ? Object.fromEntries(pairs)
    : undefined;
}

export function isPlainKey(key: string): boolean {
  return plainScalar(` ${key}`) === key;
}

function plainScalar(source: string): string | boolean | undefined {
  const value = oneLineValue.exec(source)?.[1];
  if (value === undefined) return undefined;
  if (value === 'true' || value === 'false') return value === 'true';
  if (simplyQuoted.test(value)) return value.slice(1, -1);
  return /^(?:\p{L}|\d+\.\d+\.\d)/u.test(value) && !yamlSyntax.test(value) ? value : undefined;
}
