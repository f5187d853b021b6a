import { textOf } from '../../files/text-of.ts';
import type { BundleFile } from '../../skill/bundle.ts';

/** The share of their lines that two files must have in common to count as one that was renamed, as in git. */
const leastLikeness = 0.5;

/** For each file that is `gone`, the path of the one among the `added` that it became, if that is beyond doubt. */
export function renamesAmong(gone: readonly BundleFile[], added: readonly BundleFile[]): Map<string, string> {
  const renames = new Map<string, string>();
  const successors = gone.length > 0 ? added.map((file) => ({ file, lines: linesOf(file) })) : [];
  for (const was of gone) {
    const before = linesOf(was);
    const [best, next] = successors
      .map(({ file, lines }) => ({ path: file.path, likeness: file.sha256 === was.sha256 ? 2 : shared(before, lines) }))
      .toSorted((a, b) => b.likeness - a.likeness);
    const isClear = best && best.likeness >= leastLikeness && best.likeness !== next?.likeness;
    if (isClear && ![...renames.values()].includes(best.path)) renames.set(was.path, best.path);
  }
  return renames;
}

function linesOf({ bytes }: BundleFile): Set<string> {
  return new Set((textOf(bytes) ?? '').split(/\r?\n/).filter((line) => line.trim()));
}

function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  return [...fewer].filter((line) => more.has(line)).length / Math.max(more.size, 1);
}
