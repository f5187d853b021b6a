import type { PdfObject } from './objects.ts';

/** A font's `ToUnicode` table. */
interface CharacterMap {
  /** Bytes a code. */
  width: number;
  letters: Map<number, string>;
}

export interface PdfText {
  all: string;
  /** Text drawn invisibly, in white or too small to read. */
  hidden: string;
}

const mostLetters = 500_000;
const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '\n': '' };

/** The text that the content streams draw. */
export function pdfText(objects: readonly PdfObject[]): PdfText {
  const fonts = fontsOf(objects);
  const text = { all: '', hidden: '' };
  for (const { head, stream } of objects) {
    if (
      stream?.includes('BT') &&
      !/\/Length[123]\b|\/Type1C\b|\/CIDFontType0C\b|\/(?:ObjStm|XRef|EmbeddedFile)\b/.test(head)
    )
      draw(stream.toString('latin1'), fonts, text);
  }
  return { all: text.all.replace(/\s{2,}/g, '\n'), hidden: text.hidden.replace(/\s{2,}/g, ' ') };
}

/** Reads the string whose `(` is just before `start`. */
export function literalAt(source: string, start: number): { value: string; end: number } {
  let end = start;
  for (let depth = 1; end < source.length; end++) {
    if (source[end] === '\\') end++;
    else if (source[end] === '(') depth++;
    else if (source[end] === ')' && --depth === 0) break;
  }
  const value = source
    .slice(start, end)
    .replace(/\\([0-7]{1,3}|[^])/g, (_all, code: string) =>
      /[0-7]/.test(code) ? String.fromCharCode(parseInt(code, 8) & 255) : (escapes[code] ?? code),
    );
  return { value, end: end + 1 };
}

function draw(content: string, fonts: Map<string, CharacterMap[]>, text: PdfText): void {
  const tokens = /\(|<[\da-f\s]*>|\/[^\s/<>[\]()]*|[-+.\d]+|[a-z*'"]+/gi;
  let operands: string[] = [];
  let state = { maps: [] as CharacterMap[], invisible: false, white: false, tiny: false };
  const saved: (typeof state)[] = [];
  const write = (words: string) => {
    text.all += words;
    if (state.invisible || state.white || state.tiny) text.hidden += words;
  };
  for (let match; (match = tokens.exec(content));) {
    const token = match[0];
    if (token === '(') {
      const { value, end } = literalAt(content, tokens.lastIndex);
      tokens.lastIndex = end;
      write(spell(value, state.maps));
      operands = ['('];
    } else if (token[0] === '<') {
      write(spell(Buffer.from(token.replace(/[<>\s]/g, ''), 'hex').toString('latin1'), state.maps));
      operands = ['('];
    } else if (/^[-+./\d]/.test(token)) {
      // Between the strings of one `TJ`, a wide step stands for a space.
      if (operands[0] === '(' && Number(token) < -180) write(' ');
      if (operands.length < 8) operands.push(token);
    } else {
      if (token === 'Tf')
        state = { ...state, maps: fonts.get(operands[0] ?? '') ?? [], tiny: Math.abs(Number(operands[1])) < 1 };
      else if (token === 'Tr') state = { ...state, invisible: operands[0] === '3' };
      else if (/^(?:g|rg|scn?)$/.test(token))
        state = { ...state, white: operands.every((part) => Number(part) > 0.98) };
      else if (token === 'q' && saved.length < 256) saved.push(state);
      else if (token === 'Q') state = saved.pop() ?? state;
      else if (/^(?:ET|T\*|Tm|['"])$/.test(token) || (/^T[dD]$/.test(token) && Number(operands[1]) !== 0)) write('\n');
      operands = [];
    }
  }
}

/** Pages may give one name to different fonts, so the first table that knows every code is used. */
function spell(codes: string, maps: readonly CharacterMap[]): string {
  for (const { width, letters } of maps) {
    let [words, at] = ['', 0];
    for (let letter; at < codes.length; at += width, words += letter) {
      letter = letters.get(width === 1 ? codes.charCodeAt(at) : codes.charCodeAt(at) * 256 + codes.charCodeAt(at + 1));
      if (letter === undefined) break;
    }
    if (at >= codes.length) return words;
  }
  return codes.replace(/[^ -~\xc0-\xff]/g, '');
}

function fontsOf(objects: readonly PdfObject[]): Map<string, CharacterMap[]> {
  const tables = new Map<number, CharacterMap>();
  const allowance = { letters: mostLetters };
  for (const { id, stream } of objects)
    if (stream?.includes('beginbf')) tables.set(id, characterMap(stream.toString('latin1'), allowance));
  const byFont = new Map(
    objects.map(({ id, head }) => [id, tables.get(Number(/\/ToUnicode\s+(\d+)/.exec(head)?.[1]))]),
  );

  const fonts = new Map<string, CharacterMap[]>();
  for (const { head } of objects) {
    for (const [, name = '', id] of head.matchAll(/(\/[^\s/<>[\]()]{1,127})\s{1,9}(\d{1,10}) \d{1,5} R/g)) {
      const [table, known] = [byFont.get(Number(id)), fonts.get(name) ?? []];
      if (table && known.length < 16 && !known.includes(table)) fonts.set(name, [...known, table]);
    }
  }
  return fonts;
}

function characterMap(source: string, allowance: { letters: number }): CharacterMap {
  const map: CharacterMap = { width: 1, letters: new Map() };
  const letterOf = (hex: string) =>
    String.fromCharCode(...(hex.slice(0, 32).match(/\w{1,4}/g) ?? []).map((unit) => parseInt(unit, 16)));
  for (const section of source.split('beginbf').slice(1)) {
    const entry = section.startsWith('char')
      ? /<(\w{1,4})>()\s{0,9}(<\w{1,64}>)/g
      : /<(\w{1,4})>\s{0,9}<(\w{1,4})>\s{0,9}(<\w{1,64}>|\[[^[\]]*\])/g;
    for (const [, from = '', to, target = ''] of section.split('endbf', 1)[0]!.matchAll(entry)) {
      const [first, targets] = [parseInt(from, 16), target.match(/\w+/g) ?? ['']];
      map.width = from.length > 2 ? 2 : 1;
      for (let step = 0; first + step <= parseInt(to || from, 16) && allowance.letters-- > 0; step++) {
        const listed = targets[step];
        map.letters.set(
          first + step,
          listed ? letterOf(listed) : String.fromCharCode(parseInt(targets[0]!, 16) + step),
        );
      }
    }
  }
  return map;
}
