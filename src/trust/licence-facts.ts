import { join } from 'node:path';
import { readManifestText } from '../agents/candidates.ts';
import { SkillmoatError } from '../error.ts';
import { readFolder, readFrom, statOf } from '../files/read.ts';
import { limitsLicences, type Policy } from '../policy/policy.ts';
import { createBundle, type SkillFile } from '../skill/bundle.ts';
import { limitMeter, defaultLimits } from '../skill/limits.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { pluginManifestPath } from '../skill/plugin.ts';
import { isLicenceFile } from '../skill/release.ts';
import { foldersAbove, parentPath } from '../skill/tree/tree.ts';
import { entryAt } from '../skill/tree/walk.ts';
import type { SourcedSkill } from '../sources/source.ts';

/** The team's or the user's own skills, which need no licence to be used. */
const ownSources = ['local', 'team', 'account'];
const mostBytesRead = 1024 * 1024;

/** The licence that policy judges as a skill is installed. One that is locked already was judged by its source's then. */
export async function licenceOnEntry(skill: SourcedSkill, isLocked: boolean): Promise<string | undefined> {
  const own = (await import('../skill/licence.ts')).statedLicence(skill.bundle);
  if (own || isLocked) return own;
  const { sourceType, copiedFrom } = skill.origin;
  return ownSources.includes(sourceType) ? copiedFrom?.licence : (skill.inheritedLicence ?? 'none');
}

/** What the skill or plugin in a folder says of its own licence, where policy cares. */
export async function licenceAtLoad(policy: Policy, folder: string): Promise<string | undefined> {
  if (!limitsLicences(policy)) return undefined;
  const files = [...readFolder(folder).flatMap(({ name }) => (isLicenceFile(name) ? name : [])), pluginManifestPath]
    .filter((path) => statOf(join(folder, path))?.isFile())
    .map((path) => ({ path, bytes: readFrom(join(folder, path), 0, mostBytesRead), executable: false }));
  return licenceIn(files, readManifestText(folder));
}

/** What a skill that states no licence has from its source. Call it while that is open. */
export async function licenceFromAbove(skill: SourcedSkill): Promise<string | undefined> {
  if ((await import('../skill/licence.ts')).statedLicence(skill.bundle)) return undefined;
  return (await withInheritedLicence(skill)).inheritedLicence;
}

/** The same for a review, which goes on without a licence that cannot be read, as when offline. */
export async function withLicenceToShow(skill: SourcedSkill): Promise<SourcedSkill> {
  try {
    return { ...skill, inheritedLicence: await licenceFromAbove(skill) };
  } catch (error) {
    if (!(error instanceof SkillmoatError)) throw error;
    return skill;
  }
}

/** Call it while the skill's source is open. */
export async function withInheritedLicence(skill: SourcedSkill): Promise<SourcedSkill> {
  const found = await nearestFilesAbove(skill, (names) => names.filter(isLicenceFile));
  if (found.length === 0) return skill;
  return { ...skill, inheritedLicence: await licenceIn(found.map((file) => ({ ...file, path: file.name }))) };
}

/** The files that `choose` takes from the nearest folder above a skill in which it takes any. */
export async function nearestFilesAbove(skill: SourcedSkill, choose: (names: string[]) => string[]) {
  const tree = skill.foundIn?.tree;
  if (!tree) return [];
  for (const folder of foldersAbove(parentPath(skill.origin.skillPath ?? ''))) {
    const [entries] = await tree.list([(await entryAt(tree, folder))!]);
    const files = entries!.filter(({ kind }) => kind === 'file');
    const chosen = choose(files.map(({ name }) => name));
    const found = files.filter(({ name }) => chosen.includes(name));
    if (found.length === 0) continue;
    const meter = limitMeter(defaultLimits);
    const contents = await tree.read(found, ({ path }, size) => meter(path, size));
    return found.map(({ name, path }, at) => ({ ...contents[at]!, name, path }));
  }
  return [];
}

async function licenceIn(files: SkillFile[], manifestText = ''): Promise<string | undefined> {
  const manifest = { path: manifestName, bytes: Buffer.from(manifestText), executable: false };
  return (await import('../skill/licence.ts')).statedLicence(createBundle([manifest, ...files]));
}
