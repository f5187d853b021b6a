import { join } from 'node:path';
import { keyOf } from '../files/hash.ts';
import { readFolder, readText, realPath } from '../files/read.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from './context.ts';

/** Where a server or a runner of this machine has its secrets. */
export interface KeptFromRuns {
  paths: string[];
  /** Names of environment variables. */
  variables: string[];
}

/** Tells every later run of this user, whoever starts it, what it must not be able to read. */
export function keepFromRuns(context: Context, paths: string[], variables: string[] = []): void {
  const text = stateText({ paths: paths.map(realPath), variables });
  const note = join(notesFolder(context), `${keyOf(text)}.json`);
  if (readText(note) !== text) writeAtomically(note, text, { mode: 0o600 });
}

export function keptFromRuns(context: Context): KeptFromRuns {
  const folder = notesFolder(context);
  const notes = readFolder(folder)
    .filter(({ name }) => name.endsWith('.json'))
    .flatMap(({ name }) => readStateFile<KeptFromRuns>(join(folder, name)) ?? []);
  return { paths: notes.flatMap(({ paths }) => paths), variables: notes.flatMap(({ variables }) => variables) };
}

function notesFolder(context: Context): string {
  return join(context.folders.state, 'kept-from-runs');
}
