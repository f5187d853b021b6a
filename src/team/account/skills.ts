import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { readFolder, statOf } from '../../files/read.ts';
import { renamePatiently } from '../../files/rename.ts';
import { uniqueId } from '../../files/write-atomically.ts';
import type { AccountSkill } from '../../protocol/account.ts';
import { allPages } from '../../protocol/all-pages.ts';
import { connect, transfer } from '../../protocol/connect.ts';
import type { Context } from '../../settings/context.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { requireSlug } from '../../skill/strict-manifest.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { unpackSkill } from '../../sources/kinds/team/unpack-skill.ts';
import { openBases } from './bases.ts';

/** The newest version of each of the user's skills or, given a name, every version of that one. */
export async function listAccountSkills(context: Context, { name }: { name?: string } = {}): Promise<AccountSkill[]> {
  const api = connect(context);
  context.progress('Fetching the list of your skills');
  if (name === undefined) return allPages((query) => api.listAccountSkills({ query }));
  requireSlug(name);
  return allPages((query) => api.listAccountVersions({ params: { name }, query }));
}

export interface PullOptions {
  name: string;
  /** By default, the newest. */
  version?: number;
  /** A folder that is new or empty. By default, one named after the skill in the working folder. */
  path?: string;
}

/** Downloads one version for editing. It replaces nothing. */
export async function pullAccountSkill(
  context: Context,
  { name, version, path = name }: PullOptions,
): Promise<AccountSkill & { path: string }> {
  requireSlug(name);
  const api = connect(context, transfer);
  const folder = resolve(context.cwd, path);
  const present = statOf(folder);
  if (present && (!present.isDirectory() || readFolder(folder).length > 0)) {
    throw new SkillmoatError('local_work', `${path} is there already, and was left as it is`, {
      hint: `name a new folder: \`skillmoat account pull ${name} DIR\``,
    });
  }
  context.progress(`Fetching ${name}`);
  const { files: _, ...skill } = await api.getAccountSkill({ params: { name }, query: { version } });
  const archive = await api.pullAccountSkill({ params: { name }, query: { version: skill.version } });
  const { files } = await unpackSkill(skill, archive);

  if (present) writeFiles(folder, files);
  else writeWhole(folder, files);
  // An earlier version is asked for in order to go back to it.
  if (version === undefined) (await openBases(context, api)).note(folder, skill.digest);
  return { ...skill, path: folder };
}

/** Only for a new folder: a rename over an empty one would strand a shell that stands in it. */
function writeWhole(folder: string, files: readonly SkillFile[]): void {
  const stage = join(dirname(folder), `.skillmoat-${uniqueId()}`);
  try {
    writeFiles(join(stage, 'new'), files);
    renamePatiently(join(stage, 'new'), folder);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

/** Deletes a skill with all its versions. Each machine drops its copy at its next `provision`. */
export async function deleteAccountSkill(context: Context, { name }: { name: string }): Promise<void> {
  requireSlug(name);
  context.progress(`Deleting ${name}`);
  await connect(context).deleteAccountSkill({ params: { name } });
}
