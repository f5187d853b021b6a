// OpenCode writes a `$schema` line into each settings file that has none. In a run, that is no change of the model's.
import { join, relative } from 'node:path';
import { isInside, readText, realPath, statOf } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Context } from '../../settings/context.ts';
import { openCodeSettingsFiles } from './settings.ts';

const addedLine = /^\{\n {2}"\$schema": "https:\/\/opencode\.ai\/config\.json",/;
const recordIn = (mount: string) => join(mount, 'without-schema');

/** Notes the worktree's settings files that lack the line. The context has the agent's working folder. */
export function noteFilesWithoutSchema(context: Context, worktree: string, mount: string): void {
  const lacking = openCodeSettingsFiles(context, context.cwd).filter(
    (file) => isInside(worktree, file) && readText(file)?.includes('"$schema"') === false,
  );
  if (lacking.length > 0)
    writeAtomically(recordIn(mount), lacking.map((file) => relative(worktree, file)).join('\0'), { durable: false });
}

/** The run could write both the record and the files, so no path may lead out of the worktree. */
export function takeBackSchemaLines(worktree: string, mount: string): void {
  const record = statOf(recordIn(mount))?.isFile() ? readText(recordIn(mount))! : '';
  for (const path of record.split('\0').map((each) => realPath(join(worktree, each)))) {
    const text = isInside(realPath(worktree), path) && statOf(path)?.isFile() ? readText(path)! : '';
    if (addedLine.test(text)) writeAtomically(path, text.replace(addedLine, '{'), { durable: false });
  }
}
