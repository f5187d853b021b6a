import { SkillmoatError } from '../../error.ts';
import { conflictMarker } from '../../text/conflict-marker.ts';
import { assertSafePaths, provenanceName } from '../paths.ts';
import { contextLines, noNewlineMarker, type Hunk } from '../text-diff.ts';
import { carriageReturnMarker, type FileEdit } from './file-edit.ts';

const fileStart = 'diff --git ';
const modeLine = /^(?<kind>new file|deleted file|old|new) mode (?<mode>\d+)$/;
const lineEndsLine = /^line-ends (lf|crlf)$/;
const replacesLine = /^replaces sha256:([\da-f]{64})$/;
const hunkStart = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@/;
const saysNothingNew = /^(index |--- |\+\+\+ |$)/;
const base64Text = /^[A-Za-z\d+/]+={0,2}$/;

/** The lines of a patch, and how many have been taken. */
interface Reader {
  lines: string[];
  taken: number;
  invalid: (problem: string) => SkillmoatError;
}

/** Reads a patch, whatever its line ends. Text before the first file is a comment. `label` names it in errors. */
export function parsePatch(text: string, label: string): FileEdit[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  const reader: Reader = {
    lines,
    taken: lines.findIndex((line) => line.startsWith(fileStart)),
    invalid: (problem) =>
      new SkillmoatError('invalid_patch', `${label}:${Math.max(reader.taken, 1)}: ${problem}`, {
        hint: 'mend it, or restore it from git',
      }),
  };
  const conflict = lines.findIndex((line) => conflictMarker.test(line));
  if (conflict >= 0) {
    reader.taken = conflict + 1;
    throw reader.invalid('it has merge conflict markers');
  }
  if (reader.taken < 0) throw reader.invalid(`it has no line that starts with "${fileStart.trim()}"`);
  const edits = new Map<string, FileEdit>();
  while (reader.taken < lines.length) {
    const path = readPath(reader);
    if (edits.has(path)) throw reader.invalid('a file is named for the second time');
    edits.set(path, readEdit(reader, path));
  }
  return [...edits.values()];
}

/** Both sides name one file, so a name with spaces needs no quotes. */
function readPath(reader: Reader): string {
  const sides = reader.lines[reader.taken++]!.slice(fileStart.length);
  const path = sides.slice('a/'.length, (sides.length - 1) / 2);
  if (sides !== `a/${path} b/${path}`) throw reader.invalid('expected "a/PATH b/PATH", with one unquoted path twice');
  if (path === provenanceName) throw reader.invalid(`${provenanceName} is no part of a skill`);
  assertSafePaths([path]);
  return path;
}

function readEdit(reader: Reader, path: string): FileEdit {
  const edit: FileEdit = { path, change: 'modified', hunks: [] };
  while (reader.lines[reader.taken]?.startsWith(fileStart) === false) {
    const line = reader.lines[reader.taken++]!;
    const { kind, mode } = modeLine.exec(line)?.groups ?? {};
    const [lineEnds, was, counts] = [lineEndsLine.exec(line)?.[1], replacesLine.exec(line)?.[1], hunkStart.exec(line)];
    if (kind) {
      if (mode !== '100644' && mode !== '100755') throw reader.invalid('a patch touches only regular files');
      edit.executable = mode === '100755';
      if (kind.endsWith('file')) edit.change = kind === 'new file' ? 'added' : 'removed';
    } else if (lineEnds) edit.lineEnds = lineEnds as FileEdit['lineEnds'];
    else if (was) edit.binary = { ...edit.binary, was };
    else if (line === 'base64') edit.binary = { ...edit.binary, bytes: readBase64(reader) };
    else if (counts) edit.hunks.push(readHunk(reader, counts));
    else if (!saysNothingNew.test(line) || (line && edit.hunks.length > 0))
      throw reader.invalid('this line is no header of a file, and lies outside the counts of every hunk');
  }
  if (edit.binary && edit.hunks.length > 0) throw reader.invalid(`${path} has both text and binary changes`);
  return edit;
}

function readBase64(reader: Reader): Uint8Array {
  const start = reader.taken;
  while (base64Text.test(reader.lines[reader.taken] ?? '')) reader.taken++;
  return Buffer.from(reader.lines.slice(start, reader.taken).join(''), 'base64');
}

function readHunk(reader: Reader, [, oldStart, oldLines = '1', newStart, newLines = '1']: string[]): Hunk {
  const lines: string[] = [];
  let [toRemove, toAdd] = [Number(oldLines), Number(newLines)];
  while (toRemove > 0 || toAdd > 0) {
    // Editors strip the space of an empty context line, and such lines at the file's end.
    const line = reader.lines[reader.taken++] || ' ';
    if (line[0] !== '+') toRemove--;
    if (line[0] !== '-') toAdd--;
    if (!' +-'.includes(line[0]!) || toRemove < 0 || toAdd < 0 || reader.taken > reader.lines.length + contextLines)
      throw reader.invalid('the hunk does not have the lines that its header counts');
    const start = reader.taken;
    while (reader.lines[reader.taken] === carriageReturnMarker) reader.taken++;
    lines.push(line + '\r'.repeat(reader.taken - start));
    if (reader.lines[reader.taken] === noNewlineMarker) lines.push(reader.lines[reader.taken++]!);
  }
  return {
    oldStart: Number(oldStart),
    oldLines: Number(oldLines),
    newStart: Number(newStart),
    newLines: Number(newLines),
    lines,
  };
}
