import type { Scope } from '../../project/scope.ts';
import { patchAsDiffs } from '../../skill/patch/format-patch.ts';
import { parsePatch } from '../../skill/patch/parse-patch.ts';
import type { FileDiff } from '../../skill/text-diff.ts';
import type { LockedPatch } from '../../sources/adapt/adaptation.ts';
import { readLockedPatch } from '../../sources/adapt/patch.ts';

export interface ShownPatch {
  /** From the root of the project, or from the home folder. */
  file: string;
  files: FileDiff[];
}

/** What a patch changes. `text` is that of one that is not written yet. */
export function shownPatch({ root }: Scope, patch: LockedPatch, text?: string): ShownPatch {
  const edits = text === undefined ? readLockedPatch(root, patch) : parsePatch(text, patch.file);
  return { file: patch.file, files: patchAsDiffs(edits) };
}
