import { textOf } from '../../files/text-of.ts';
import { createBundle, type Bundle, type BundleFile, type SkillFile } from '../bundle.ts';
import { noNewlineMarker, type Hunk } from '../text-diff.ts';
import { isAllCrlf, withCrlf, withLf, type FileEdit } from './file-edit.ts';

const afterLineFeed = /(?<=\n)/;

/** How far from its place a hunk is looked for, in lines. */
const farthestShift = 1000;

/** A skill's files with a patch applied, or the paths that it does not fit. A hunk's lines must all match. */
export function applyPatch(bundle: Bundle, edits: readonly FileEdit[]): Bundle | { conflicts: string[] } {
  const originals = new Map(bundle.files.map((file) => [file.path, file]));
  const files = new Map<string, SkillFile>(originals);
  const conflicts: string[] = [];
  for (const edit of edits) {
    const { path, change } = edit;
    const file = originals.get(path);
    const bytes = (change === 'added') === (file === undefined) ? editedBytes(file, edit) : undefined;
    if (!bytes || (change === 'removed' && bytes.length > 0)) conflicts.push(path);
    else if (change === 'removed') files.delete(path);
    else files.set(path, { path, bytes, executable: edit.executable ?? file?.executable ?? false });
  }
  return conflicts.length > 0 ? { conflicts } : createBundle([...files.values()], bundle.oddities);
}

function editedBytes(file: BundleFile | undefined, { binary, hunks, lineEnds }: FileEdit): Uint8Array | undefined {
  if (binary) return binary.was === file?.sha256 ? (binary.bytes ?? new Uint8Array()) : undefined;
  if (hunks.length === 0 && !lineEnds) return file?.bytes ?? new Uint8Array();
  const text = textOf(file?.bytes);
  const edited = text === undefined ? undefined : applyHunks(withLf(text), hunks);
  if (edited === undefined) return undefined;
  return Buffer.from((lineEnds ? lineEnds === 'crlf' : isAllCrlf(text!)) ? withCrlf(edited) : edited);
}

function applyHunks(text: string, hunks: readonly Hunk[]): string | undefined {
  const lines = text ? text.split(afterLineFeed) : [];
  const parts: string[] = [];
  let [done, shift] = [0, 0];
  for (const hunk of hunks) {
    const before = sideOf(hunk, '+');
    const place = before.length > 0 ? hunk.oldStart - 1 : hunk.oldStart;
    const fits = (at: number) =>
      at >= done && at <= lines.length && before.every((line, index) => lines[at + index] === line);
    const at = nearest(place + shift, fits);
    if (at === undefined) return undefined;
    parts.push(lines.slice(done, at).join(''), sideOf(hunk, '-').join(''));
    [done, shift] = [at + before.length, at - place];
  }
  return parts.join('') + lines.slice(done).join('');
}

/** A hunk's lines, each with its line end, less those of one sign. */
function sideOf({ lines }: Hunk, without: '+' | '-'): string[] {
  return lines.flatMap((line, index) =>
    line[0] === without || line === noNewlineMarker
      ? []
      : line.slice(1) + (lines[index + 1] === noNewlineMarker ? '' : '\n'),
  );
}

function nearest(place: number, fits: (at: number) => boolean): number | undefined {
  for (let distance = 0; distance <= farthestShift; distance++) {
    const found = [place + distance, place - distance].find(fits);
    if (found !== undefined) return found;
  }
  return undefined;
}
