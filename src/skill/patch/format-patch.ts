import { formatHunk, type FileDiff } from '../text-diff.ts';
import { carriageReturnMarker, type FileEdit } from './file-edit.ts';

const base64Line = /.{1,76}/g;

/** A patch as the text of its file. */
export function formatPatch(edits: readonly FileEdit[]): string {
  return edits
    .flatMap(linesOf)
    .map((line) => `${line}\n`)
    .join('');
}

/** A patch as a review shows it. */
export function patchAsDiffs(edits: readonly FileEdit[]): FileDiff[] {
  return edits.map(({ path, change, executable, lineEnds, hunks, binary }) => {
    if (binary) return { path, change };
    const isModified = change === 'modified';
    const notes = [
      ...(executable || (isModified && executable === false) ? [`execute bit ${executable ? 'on' : 'off'}`] : []),
      ...(isModified && lineEnds ? [`line ends ${lineEnds.toUpperCase()}`] : []),
    ];
    return { path, change, patch: [...notes, ...hunks.map(formatHunk)].join('\n') };
  });
}

function linesOf({ path, change, executable, lineEnds, hunks, binary }: FileEdit): string[] {
  const mode = (isExecutable?: boolean) => (isExecutable ? '100755' : '100644');
  const modes = {
    added: [`new file mode ${mode(executable)}`],
    removed: [`deleted file mode ${mode(executable)}`],
    modified: executable === undefined ? [] : [`old mode ${mode(!executable)}`, `new mode ${mode(executable)}`],
  };
  const sides = [
    `--- ${change === 'added' ? '/dev/null' : `a/${path}`}`,
    `+++ ${change === 'removed' ? '/dev/null' : `b/${path}`}`,
  ];
  return [
    `diff --git a/${path} b/${path}`,
    ...modes[change],
    ...(lineEnds ? [`line-ends ${lineEnds}`] : []),
    ...(binary?.was ? [`replaces sha256:${binary.was}`] : []),
    ...(binary?.bytes ? ['base64', ...(Buffer.from(binary.bytes).toString('base64').match(base64Line) ?? [])] : []),
    ...(hunks.length > 0 ? sides : []),
    ...hunks.map((hunk) => formatHunk({ ...hunk, lines: hunk.lines.map(withCarriageReturnsSpelt) })),
  ];
}

function withCarriageReturnsSpelt(line: string): string {
  let end = line.length;
  while (line[end - 1] === '\r') end--;
  return line.slice(0, end) + `\n${carriageReturnMarker}`.repeat(line.length - end);
}
