import { textOf } from '../../files/text-of.ts';
import type { BundleFile } from '../bundle.ts';
import { compareFiles } from '../digest.ts';
import { hunksOf } from '../text-diff.ts';
import { isAllCrlf, withLf, type FileEdit } from './file-edit.ts';

/** The edits that turn one list of files into another, byte for byte. */
export function makePatch(before: readonly BundleFile[], after: readonly BundleFile[]): FileEdit[] {
  const [old, fresh] = [before, after].map((files) => new Map(files.map((file) => [file.path, file])));
  return compareFiles(before, after).map(({ path, change }): FileEdit => {
    const [was, now] = [old!.get(path), fresh!.get(path)];
    const executable = was?.executable === now?.executable ? undefined : (now ?? was)!.executable;
    if (change === 'mode') return { path, change: 'modified', executable, hunks: [] };
    const [from, to] = [textOf(was?.bytes), textOf(now?.bytes)];
    if (from === undefined || to === undefined)
      return { path, change, executable, hunks: [], binary: { was: was?.sha256, bytes: now?.bytes } };
    const lineEnds = isAllCrlf(to) ? 'crlf' : isAllCrlf(from) ? 'lf' : undefined;
    return { path, change, executable, lineEnds, hunks: hunksOf(withLf(from), withLf(to)) };
  });
}
