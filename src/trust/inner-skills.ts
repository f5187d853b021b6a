import { basename, join } from 'node:path';
import { readFrom, statOf } from '../files/read.ts';
import { limitsLicences, type Policy } from '../policy/policy.ts';
import { listInstalled } from '../project/installed-files.ts';
import { createBundle, manifestOf, type SkillFile } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { pluginManifestPath, skillsInPlugin } from '../skill/plugin.ts';
import { isLicenceFile } from '../skill/release.ts';

/** What a skill inside a whole plugin says of itself. Its name may differ from its folder's. */
export interface InnerSkillFacts {
  name: string;
  licence?: string;
}

const mostBytesRead = 1024 * 1024;
const isTelling = (path: string) => basename(path) === manifestName || isLicenceFile(basename(path));
const asksOfThem = (policy: Policy) => limitsLicences(policy) || policy.some(({ deniedSkills }) => deniedSkills);

/** Those among a plugin's files, where policy cares. */
export async function innerSkillsOf(policy: Policy, all: readonly SkillFile[]): Promise<InnerSkillFacts[]> {
  const skills = asksOfThem(policy) ? skillsInPlugin(all) : [];
  if (skills.length === 0) return [];
  const { statedLicence } = await import('../skill/licence.ts');
  return skills.map(({ name, files }) => {
    const bundle = createBundle(files.filter(({ path }) => isTelling(path)));
    return { name: manifestOf(bundle).name ?? name, licence: statedLicence(bundle) };
  });
}

/** The same for a plugin in a folder. */
export async function innerSkillsAt(policy: Policy, folder: string): Promise<InnerSkillFacts[]> {
  if (!asksOfThem(policy) || !statOf(join(folder, pluginManifestPath))) return [];
  const files = listInstalled(folder)
    .filter(({ path, stats }) => stats.isFile() && (path === pluginManifestPath || isTelling(path)))
    .map(({ path }) => ({ path, bytes: readFrom(join(folder, path), 0, mostBytesRead), executable: false }));
  return innerSkillsOf(policy, files);
}
