import { structuredPatch } from 'diff';
import { textOf } from '../files/text-of.ts';
import type { BundleFile } from './bundle.ts';
import { compareFiles, type FileChange } from './digest.ts';

export interface FileDiff extends FileChange {
  /** Unified hunks, without file headers. Absent for a binary file or a change of mode alone. */
  patch?: string;
}

/** Past this many changed lines, finding the shortest diff takes too long, and the whole file is shown as replaced. */
const mostEdits = 2000;

export function diffFiles(before: readonly BundleFile[], after: readonly BundleFile[]): FileDiff[] {
  const [old, fresh] = [before, after].map((files) => new Map(files.map(({ path, bytes }) => [path, bytes])));
  return compareFiles(before, after).map((change) => {
    const [from, to] = [textOf(old!.get(change.path)), textOf(fresh!.get(change.path))];
    return change.change === 'mode' || from === undefined || to === undefined
      ? change
      : { ...change, patch: patchOf(from, to) };
  });
}

function patchOf(from: string, to: string): string {
  const hunks = (from &&
    to &&
    structuredPatch('', '', from, to, '', '', { context: 3, maxEditLength: mostEdits })?.hunks) || [
    replacement(from, to),
  ];
  return hunks
    .map(
      (hunk) => `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join('\n')}`,
    )
    .join('\n');
}

function replacement(from: string, to: string) {
  const marked = (text: string, sign: string) =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
      : [];
  const [removed, added] = [marked(from, '-'), marked(to, '+')];
  return {
    oldStart: from ? 1 : 0,
    oldLines: removed.length,
    newStart: to ? 1 : 0,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}
