import type { Parsed } from '../../programs/syntax-tree.ts';

/** In characters of source. A tree takes some tens of times as many bytes. */
const [shortestKept, mostKept] = [2000, 1_000_000];
const trees = new Map<string, { dialect: string; parsed: Parsed | undefined }>();
let kept = 0;

/** Parses a script, unless that was done lately: the skills of one source often share their scripts. */
export function parsedOnce<Result extends Parsed | undefined>(
  dialect: string,
  source: string,
  parse: () => Result,
): Result {
  if (source.length < shortestKept || source.length > mostKept) return parse();
  const known = trees.get(source);
  if (known?.dialect === dialect) return known.parsed as Result;
  const parsed = parse();
  if (!known) kept += source.length;
  trees.set(source, { dialect, parsed });
  for (const oldest of trees.keys()) {
    if (kept <= mostKept) break;
    trees.delete(oldest);
    kept -= oldest.length;
  }
  return parsed;
}
