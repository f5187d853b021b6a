import { onlyReads, programNamed } from '../programs/table.ts';
import { fileChangers } from '../programs/table/file-changers.ts';
import { readers } from '../programs/table/readers.ts';
import type { Capability } from './capability.ts';

const fileTools = new Set([...Object.values(readers), ...Object.values(fileChangers)]);

/**
 * A program that only reads, reshapes text or moves files about, such as `wc` or `mkdir`. What it touches outside the
 * project is a capability of its own, so a review folds it away and an update may gain it.
 */
export function isHarmless({ kind, value }: Capability): boolean {
  const program = kind === 'command' ? programNamed(value) : undefined;
  if (!program || program.acts || program.printsEnvironment || program.wraps) return false;
  return onlyReads([value]) || fileTools.has(program);
}
