import { textOf } from '../../files/text-of.ts';
import type { BundleFile } from '../../skill/bundle.ts';
import { groupBy } from '../../text/order.ts';

/** The share of their lines that two files must have in common to count as one that was renamed, as in git. */
const leastLikeness = 0.5;
/** Past this many pairs of files, only those that moved unchanged are found. */
const mostPairs = 100_000;

/** For each file that is `gone`, the path of the one among the `added` that it became, if that is beyond doubt. */
export function renamesAmong(gone: readonly BundleFile[], added: readonly BundleFile[]): Map<string, string> {
  const byContent = (files: readonly BundleFile[]) =>
    groupBy(
      files.filter(({ bytes }) => bytes.length > 0),
      ({ sha256 }) => sha256,
    );
  const [before, after] = [byContent(gone), byContent(added)];
  const renames = new Map<string, string>();
  for (const [content, [was, twin]] of before) {
    const [now, rival] = after.get(content) ?? [];
    if (now && !twin && !rival) renames.set(was.path, now.path);
  }

  const changed = (own: typeof before, other: typeof before) =>
    [...own].flatMap(([content, files]) => (other.has(content) ? [] : files));
  const [old, fresh] = [changed(before, after), changed(after, before)];
  if (old.length * fresh.length > mostPairs) return renames;
  const freshLines = fresh.map(linesOf);
  const likeness = old
    .map(linesOf)
    .map((lines) => freshLines.map((other) => sharedLines(lines, other) / Math.max(lines.size, other.size, 1)));
  for (const [row, scores] of likeness.entries()) {
    const column = clearBest(scores);
    if (column !== undefined && clearBest(likeness.map((each) => each[column]!)) === row)
      renames.set(old[row]!.path, fresh[column]!.path);
  }
  return renames;
}

/** Whether a SKILL.md still has most of what it had, however much it has gained. Its name and fences say nothing. */
export function keepsMostLines(was: BundleFile, now: BundleFile): boolean {
  const lines = new Set([...linesOf(was)].filter((line) => !/^(---$|name:)/.test(line)));
  return sharedLines(lines, linesOf(now)) >= lines.size * leastLikeness;
}

/** The index of the highest score, if that is high enough and no other equals it. */
function clearBest(scores: readonly number[]): number | undefined {
  const best = scores.reduce((a, b) => Math.max(a, b), leastLikeness);
  const index = scores.indexOf(best);
  return index >= 0 && index === scores.lastIndexOf(best) ? index : undefined;
}

function linesOf({ bytes }: BundleFile): Set<string> {
  return new Set((textOf(bytes) ?? '').split(/\r?\n/).filter((line) => line.trim()));
}

function sharedLines(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((line) => b.has(line)).length;
}
