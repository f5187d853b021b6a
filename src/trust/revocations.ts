import { join } from 'node:path';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';

/** The reason for each digest that the team's server has revoked, as last heard from it. */
export function readRevocations(context: Context): Map<string, string> {
  return new Map(Object.entries(readStateFile<{ revoked: Record<string, string> }>(pathOf(context))?.revoked ?? {}));
}

/** Adds to those that are known. A revocation is for good, so none is ever dropped. */
export function writeRevocations(context: Context, revoked: Iterable<readonly [string, string]>): void {
  const known = readRevocations(context);
  const all = new Map([...known, ...revoked]);
  if (all.size > known.size) writeAtomically(pathOf(context), stateText({ revoked: Object.fromEntries(all) }));
}

function pathOf(context: Context): string {
  return join(context.folders.state, 'revocations.json');
}
