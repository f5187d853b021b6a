import { oneLine } from './printable.ts';

/** Inline code, in which a skill's own words stay text: they cannot mention anyone, load an image or forge a line. */
export function code(text: string): string {
  const line = oneLine(text, 200);
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}
