import { join } from 'node:path';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';

/** The reason for each digest that the team's server has revoked, as last heard from it. */
export function readRevocations(context: Context): Map<string, string> {
  return new Map(Object.entries(readStateFile<{ revoked: Record<string, string> }>(pathOf(context))?.revoked ?? {}));
}

export function writeRevocations(context: Context, revoked: ReadonlyMap<string, string>): void {
  writeAtomically(pathOf(context), stateText({ revoked: Object.fromEntries(revoked) }));
}

function pathOf(context: Context): string {
  return join(context.folders.state, 'revocations.json');
}
