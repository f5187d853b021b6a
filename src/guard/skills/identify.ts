import { hasManifest } from '../../agents/candidates.ts';
import { keyOf } from '../../files/hash.ts';
import { realPath } from '../../files/read.ts';
import { hashInstalled } from '../../project/installed-files.ts';
import type { Context } from '../../settings/context.ts';
import { digestOf, type FileHash } from '../../skill/digest.ts';
import type { KnownSkill, Pins } from '../../trust/pins.ts';
import { currentRun } from '../run-settings.ts';

export function identify(context: Context, pins: Pins, path: string, name: string): KnownSkill {
  const folder = realPath(path);
  const skills = currentRun(context)?.skills ?? [];
  const mounted =
    skills.find((skill) => skill.folder === folder) ??
    skills.find((skill) => skill.name === name && isTwinOf(skill, folder));
  if (mounted) return { name: mounted.name, folder, id: keyOf(folder), mounted };
  return pins.identify(path, name);
}

/** An agent may load the worktree's copy of a run's skill. With the same files, it has what was approved for the run. */
function isTwinOf({ files }: { files: FileHash[] }, folder: string): boolean {
  return hasManifest(folder) && digestOf(hashInstalled(folder)) === digestOf(files);
}
