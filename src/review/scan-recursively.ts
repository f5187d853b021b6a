import { recursively, type RecursiveOptions } from '../install/commands/recursive.ts';
import type { Context } from '../settings/context.ts';
import { scan, type ScanOptions, type ScanResult } from './scan.ts';

/** `scan`, which with `recursive` and no paths also takes what agents would load in each nested project. */
export async function scanRecursively(
  context: Context,
  options: ScanOptions & Pick<RecursiveOptions, 'recursive'> = {},
): Promise<ScanResult[]> {
  if (options.paths?.length) return scan(context, options);
  // A skill of the root or the user loads in every package. It is reported once, at its worst.
  const byPath = new Map<string, ScanResult>();
  for (const { project: _project, ...result } of await recursively(scan, { needsLock: false })(context, options))
    if (result.findings.length > (byPath.get(result.path)?.findings.length ?? -1)) byPath.set(result.path, result);
  return [...byPath.values()];
}
