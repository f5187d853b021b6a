import { asBuffer } from '../../archive/format.ts';

export type TextRange = [start: number, end: number];

/** Each run of at least `least` positions that pass the test. It probes only every `least`th position until one does. */
export function* longRuns(length: number, least: number, passes: (index: number) => boolean): Generator<TextRange> {
  for (let probe = least - 1; probe < length; probe += least) {
    if (!passes(probe)) continue;
    let start = probe;
    while (start > 0 && passes(start - 1)) start--;
    while (probe < length && passes(probe)) probe++;
    if (probe - start >= least) yield [start, probe];
  }
}

/** The stretches of plain text in binary data, one a line. */
export function textWithin(bytes: Uint8Array): string {
  const buffer = asBuffer(bytes);
  const isPlain = (index: number) => (bytes[index]! >= 32 && bytes[index]! < 127) || bytes[index] === 10;
  let text = '';
  for (const [start, end] of longRuns(bytes.length, 24, isPlain)) {
    const run = buffer.toString('latin1', start, end);
    if (run.includes(' ')) text += `${run}\n`;
  }
  return text;
}

/** The matches that start in none of the runs, which are in order. */
export function* matchesOutside(text: string, pattern: RegExp, runs: readonly TextRange[]): Generator<RegExpExecArray> {
  let next = 0;
  for (const match of text.matchAll(pattern)) {
    while (next < runs.length && runs[next]![1] <= match.index) next++;
    if (!runs[next] || runs[next]![0] > match.index) yield match;
  }
}
