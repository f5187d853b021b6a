import { join } from 'node:path';
import { keyOf } from '../files/hash.ts';
import { readText } from '../files/read.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';
import type { Signature } from '../skill/signature/signature.ts';
import type { Origin } from '../sources/source.ts';

/**
 * What this machine found when it checked the source of the files that have this digest. A renamed or patched copy
 * cannot be checked by itself, and a team's signature is in none of its files.
 */
export function recordedSignatures(context: Context, origin: Origin, digest: string): Signature[] | undefined {
  return readStateFile<{ signatures: Signature[] }>(pathOf(context, origin, digest))?.signatures;
}

export function recordSignatures(context: Context, origin: Origin, digest: string, signatures: Signature[]): void {
  const [path, text] = [pathOf(context, origin, digest), stateText({ signatures })];
  if (text !== readText(path)) writeAtomically(path, text, { durable: false });
}

/** A team signs a skill under its name, so that signature does not pass to the same files from elsewhere. */
function pathOf(context: Context, { source, sourceType }: Origin, digest: string): string {
  return join(
    context.folders.state,
    'signatures',
    `${keyOf(sourceType === 'team' ? `${source} ${digest}` : digest)}.json`,
  );
}
