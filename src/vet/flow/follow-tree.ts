import type { Parsed } from '../../programs/syntax-tree.ts';
import { lineFinder } from '../../text/line-finder.ts';
import { evaluateNode } from './evaluate.ts';
import type { Frame } from './frame.ts';

/** Follows what a parser made of `source`. `at.lineOf` must take a line of it. */
export function followTree(at: Frame, source: string, { program, errorAt }: Parsed): 'all' | 'part' {
  const { lineOf } = at;
  let lineIn: ((offset: number) => number) | undefined;
  at.lineOf = (offset) => lineOf((lineIn ??= lineFinder(source))(offset));
  at.position = 0;
  evaluateNode(at, at.scope, program);
  return errorAt === undefined ? 'all' : 'part';
}
