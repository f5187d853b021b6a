import { agentById, sharedSkillsFolder } from '../../agents/agents.ts';
import { adapters, runtimeIds, type AdapterId } from '../../agents/registry.ts';
import { hasCode } from '../../error.ts';
import { corrupt, ObjectReader } from '../../git/object-reader.ts';
import { provenanceSchema, type Provenance } from '../../protocol/link/skills.ts';
import { mostPersonas } from '../../protocol/personas.ts';
import { personaFileName, personasFolder } from '../../run/plan/persona.ts';
import type { Context } from '../../settings/context.ts';
import { manifestBytes, type Bundle, type SkillFile } from '../../skill/bundle.ts';
import { limitMeter, teamLimits } from '../../skill/limits.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { assertSafePaths, provenanceName } from '../../skill/paths.ts';
import { invalidSkill } from '../../skill/strict-manifest.ts';
import { readBundle } from '../../skill/tree/read-bundle.ts';
import type { Tree, TreeEntry } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { isManifestEntry } from '../../sources/discover.ts';
import { treeOfCommit } from '../../sources/kinds/git/commit-tree.ts';
import { assertUploadable } from '../../team/contract.ts';
import { groupBy } from '../../text/order.ts';
import { parseJson } from '../../text/record.ts';

export interface CommitSkill {
  /** Its folder's. */
  name: string;
  path: string;
  /** Other skill folders of the commit that are links to this one. */
  links: string[];
  runtime: AdapterId;
  /** Absent if it could not be read. */
  bundle?: Bundle;
  provenance: Provenance | null;
  repositorySkill: boolean;
  /** Why it is broken or, in `.agents/skills`, breaks the upload contract. */
  problem: string | null;
}

export interface CommitSkills {
  skills: CommitSkill[];
  /** The files that say what those may do, and the personas. */
  settings: SkillFile[];
}

type Place = Pick<CommitSkill, 'name' | 'path' | 'runtime' | 'links'>;

/** Enough to keep git busy, and few enough that other work gets its turn between them. */
const skillsAtOnce = 16;

/** The shared folder comes first, since the others link to it. Each folder goes by the first runtime that reads it. */
const skillFolders = [...groupBy(runtimeIds, (id) => agentById(id)!.projectFolder)]
  .map(([folder, [runtime]]) => [folder, runtime] as const)
  .sort(([a], [b]) => Number(b === sharedSkillsFolder) - Number(a === sharedSkillsFolder));
const settingsPaths = [
  'skills-lock.json',
  'skillmoat.json',
  ...adapters.flatMap(({ switches }) => switches?.committedFiles ?? []),
];

/** A project's skills at one commit, read from git's object store. */
export async function readCommitSkills({ env }: Context, repository: string, commit: string): Promise<CommitSkills> {
  const reader = new ObjectReader({ cwd: repository, env });
  const read = async (ids: readonly string[], admit = (_index: number, _size: number) => {}) =>
    (await reader.read(ids, admit)).map((object, index) => {
      if (!object) throw corrupt(`${repository} lacks the object ${ids[index]}`);
      return object;
    });
  try {
    const tree = treeOfCommit({ trees: read, blobs: read, announce() {} }, { tree: `${commit}^{tree}` });
    const settings = [
      ...(await Promise.all(settingsPaths.map((path) => fileAt(tree, path)))),
      ...(await personaFiles(tree)),
    ];
    return { skills: await readSkills(tree), settings: settings.filter((file) => file !== undefined) };
  } finally {
    reader.close();
  }
}

export function parseProvenance(bytes: Uint8Array | undefined): Provenance | null {
  if (!bytes || bytes.length > 8192) return null;
  return provenanceSchema.safeParse(parseJson(new TextDecoder().decode(bytes))).data ?? null;
}

async function readSkills(tree: Tree): Promise<CommitSkill[]> {
  const found = new Map<string, { folder: TreeEntry; place: Place }>();
  for (const [parent, runtime] of skillFolders) {
    const holder = await entryAt(tree, parent);
    const [entries = []] = holder?.kind === 'folder' ? await tree.list([holder]) : [];
    // One request for all of them, which the tree then remembers.
    await tree.list(entries.filter(({ kind }) => kind === 'folder'));
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith('.')) continue;
      const path = `${parent}/${name}`;
      const folder = entry.kind === 'folder' ? entry : await entryAt(tree, path);
      if (folder?.kind !== 'folder' || !(await tree.list([folder]))[0]!.some(isManifestEntry)) continue;
      const original = found.get(folder.path);
      if (original) original.place.links.push(path);
      else found.set(folder.path, { folder, place: { name, path, runtime, links: [] } });
    }
  }
  const [waiting, skills] = [[...found.values()], [] as CommitSkill[]];
  while (waiting.length > 0) {
    const some = waiting.splice(0, skillsAtOnce);
    skills.push(...(await Promise.all(some.map(({ folder, place }) => readSkill(tree, folder, place)))));
  }
  return skills;
}

async function readSkill(tree: Tree, folder: TreeEntry, place: Place): Promise<CommitSkill> {
  const skill: CommitSkill = { ...place, provenance: null, repositorySkill: false, problem: null };
  try {
    assertSafePaths([place.path]);
    const bundle = (skill.bundle = await readBundle(tree, folder));
    skill.provenance = parseProvenance((await fileAt(tree, `${folder.path}/${provenanceName}`))?.bytes);
    if (agentById(place.runtime)!.shared) {
      const link = folder.path === place.path ? bundle.oddities.find(({ kind }) => kind.endsWith('link')) : place;
      if (link) throw invalidSkill(`${link.path} is a link`);
      assertUploadable(place.name, bundle);
      skill.repositorySkill = true;
    } else if (!parseManifest(manifestBytes(bundle)).description) throw invalidSkill('SKILL.md has no `description`');
  } catch (error) {
    if (!hasCode(error, 'invalid_skill', 'too_large', 'unsafe_path')) throw error;
    skill.problem = error.message;
  }
  return skill;
}

/** One that is too large or oddly named is passed over, so that it cannot keep the project's skills from running. */
async function personaFiles(tree: Tree): Promise<(SkillFile | undefined)[]> {
  const holder = await entryAt(tree, personasFolder);
  const [entries = []] = holder?.kind === 'folder' ? await tree.list([holder]) : [];
  const files = [];
  for (const { name } of entries.filter(({ kind }) => kind !== 'file').slice(0, mostPersonas)) {
    const path = `${personasFolder}/${name}/${personaFileName}`;
    try {
      assertSafePaths([path]);
      files.push(await fileAt(tree, path));
    } catch (error) {
      if (!hasCode(error, 'too_large', 'unsafe_path')) throw error;
    }
  }
  return files;
}

async function fileAt(tree: Tree, path: string): Promise<SkillFile | undefined> {
  const entry = await entryAt(tree, path);
  if (entry?.kind !== 'file') return undefined;
  const meter = limitMeter(teamLimits, 'the project');
  const [content] = await tree.read([entry], (_entry, size) => meter(path, size));
  return { ...content!, path };
}
