import type { ShownPatch } from '../../install/patches/shown-patch.ts';
import { oneLine } from '../../text/printable.ts';
import { style } from '../terminal/style.ts';
import { patchView } from './changes.ts';

/** How a skill differs from its source by a team's own edit. */
export function shownPatchView(name: string, { file, files }: ShownPatch, mostLines = 40): string {
  return `  ${style.bold(`${oneLine(name)} is patched by ${oneLine(file)}`)}\n${patchView(files, mostLines)}`;
}
