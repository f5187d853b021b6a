import { existsSync } from 'node:fs';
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
  /** Those of the paths that are a server's data folder. */
  servers: string[];
}

/** Tells every later run of this user, whoever starts it, what it must not be able to read. */
export function keepFromRuns(context: Context, paths: string[], more: Partial<Omit<KeptFromRuns, 'paths'>> = {}): void {
  const text = stateText({ paths: paths.map(realPath), ...more });
  const note = join(notesFolder(context), `${keyOf(text)}.json`);
  if (readText(note) !== text) writeAtomically(note, text, { mode: 0o600 });
}

export function keptFromRuns(context: Context): KeptFromRuns {
  const folder = notesFolder(context);
  const notes = readFolder(folder)
    .filter(({ name }) => name.endsWith('.json'))
    .flatMap(({ name }) => readStateFile<Partial<KeptFromRuns>>(join(folder, name)) ?? []);
  const all = (key: keyof KeptFromRuns) => notes.flatMap((note) => note[key] ?? []);
  return { paths: all('paths'), variables: all('variables'), servers: all('servers') };
}

/** The data folder of a server that this user has started, if one is still there. */
export function serverDataHere(context: Context): string | undefined {
  return keptFromRuns(context).servers.find((folder) => existsSync(folder));
}

function notesFolder(context: Context): string {
  return join(context.folders.state, 'kept-from-runs');
}
