import { structuredPatch } from 'diff';
import { textOf } from '../files/text-of.ts';
import type { BundleFile } from './bundle.ts';
import { compareFiles, type FileChange } from './digest.ts';

export interface FileDiff extends FileChange {
  /** Unified hunks, without file headers. Absent for a binary file or a change of mode alone. */
  patch?: string;
}

/** One stretch of a unified diff. Each line starts with its sign. */
export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

export const contextLines = 3;
export const noNewlineMarker = '\\ No newline at end of file';

/** Past this many changed lines, finding the shortest diff takes too long, and the whole file is shown as replaced. */
const mostEdits = 2000;

export function diffFiles(before: readonly BundleFile[], after: readonly BundleFile[]): FileDiff[] {
  const [old, fresh] = [before, after].map((files) => new Map(files.map(({ path, bytes }) => [path, bytes])));
  return compareFiles(before, after).map((change) => {
    const [from, to] = [textOf(old!.get(change.path)), textOf(fresh!.get(change.path))];
    return change.change === 'mode' || from === undefined || to === undefined
      ? change
      : { ...change, patch: hunksOf(from, to).map(formatHunk).join('\n') };
  });
}

export function hunksOf(from: string, to: string): Hunk[] {
  if (from === to) return [];
  const options = { context: contextLines, maxEditLength: mostEdits };
  return (from && to && structuredPatch('', '', from, to, '', '', options)?.hunks) || [replacement(from, to)];
}

export function formatHunk({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}`;
}

function replacement(from: string, to: string): Hunk {
  const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);
  const marked = (text: string, sign: string) => [
    ...linesOf(text).map((line) => sign + line),
    ...(text && !text.endsWith('\n') ? [noNewlineMarker] : []),
  ];
  return {
    oldStart: from ? 1 : 0,
    oldLines: linesOf(from).length,
    newStart: to ? 1 : 0,
    newLines: linesOf(to).length,
    lines: [...marked(from, '-'), ...marked(to, '+')],
  };
}
