import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unless, usageError } from '../../error.ts';
import { isInside, readFolder, readText, realPath, statOf } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Context } from '../../settings/context.ts';
import { resultNames } from '../../skill/evals/results.ts';
import { folderName } from '../../skill/names.ts';
import { ignoreFileName } from '../../skill/outgoing.ts';
import { parseStrictly } from '../../text/record.ts';
import { Pins } from '../../trust/pins.ts';
import { evalsFolder } from '../store.ts';
import type { Evaluation } from './evaluation.ts';

/** The folder that the user chose, which must hold nothing that results could replace but an unfinished evaluation. */
export function chosenFolder(context: Context, output: string): string {
  const folder = realPath(resolve(context.cwd, output));
  if (statOf(folder)?.isDirectory() === false || (readFolder(folder).length > 0 && !holdsUnfinished(folder)))
    throw usageError(`${output} is not an empty folder`, 'give --output a new one');
  const installed = new Pins(context).identify(folder, '').outer;
  if (installed)
    throw usageError(`${output} is inside the installed skill ${installed.name}`, 'give --output a folder elsewhere');
  return folder;
}

function holdsUnfinished(folder: string): boolean {
  const { runs, summary } = (parseStrictly(readText(join(folder, resultNames.json))) ?? {}) as Partial<Evaluation>;
  return Boolean(runs?.missing || summary?.errors);
}

/** Results hold the expected answers, so inside a skill they must be no part of what runs get or `publish` sends. */
export function keepOutOfSkills(folder: string, skillFolders: readonly (string | undefined)[]): void {
  if (skillFolders.some((skill) => skill !== undefined && isInside(skill, folder)))
    writeAtomically(join(folder, ignoreFileName), '*\n', { durable: false });
}

/** Makes the skill's next `iteration-N` among Skillmoat's own folders. */
export function nextIteration(context: Context, skill: string): string {
  const workspace = evalsFolder(context, 'results', folderName(skill));
  mkdirSync(workspace, { recursive: true, mode: 0o700 });
  const taken = readFolder(workspace).map(({ name }) => Number(name.replace('iteration-', '')) || 0);
  for (let number = Math.max(0, ...taken) + 1; ; number++) {
    const folder = join(workspace, `iteration-${number}`);
    if (unless(['EEXIST'], () => (mkdirSync(folder), true))) return folder;
  }
}
