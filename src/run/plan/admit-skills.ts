import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasCode, SkillmoatError, unless } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import { widenGrant, type Grant } from '../../grant/grant.ts';
import { describeGrant } from '../../guard/grants/show.ts';
import { identify } from '../../guard/skills/identify.ts';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import { manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { loadableManifest } from '../../skill/manifest/loadable.ts';
import { manifestName, parseManifest } from '../../skill/manifest/manifest.ts';
import { folderName } from '../../skill/names.ts';
import { folderTree } from '../../skill/tree/folder-tree.ts';
import { readBundle } from '../../skill/tree/read-bundle.ts';
import type { TreeEntry } from '../../skill/tree/tree.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { shellWord } from '../../text/wording.ts';
import { dependencyFolder } from '../../trust/difference.ts';
import { Pins, type KnownSkill } from '../../trust/pins.ts';
import type { ChosenSkill } from './choose-skills.ts';
import type { RunOptions, ScriptName } from './options.ts';
import { isWanted } from './roles.ts';

/** A skill as it was when the run was approved. A later edit, or the agent's own, reaches neither it nor the original. */
export interface SkillSnapshot {
  bundle: Bundle;
  /** Installed dependencies, which work only where they are: by their path in the skill, where that is. */
  links: Map<string, string>;
  /** Stands in for a SKILL.md whose frontmatter an agent would reject. */
  loadable: string | undefined;
}

export interface AdmittedSkill extends ChosenSkill {
  grant: Grant;
  /** Approved for good. */
  scripts: string[];
  unapprovedScripts: string[];
  copy: SkillSnapshot;
  /** The folder of the project's locked plugin that holds it. */
  pluginFolder?: string;
  /** Names this machine's record of it, which the run's copy does not share. */
  recordId?: string;
}

/** A skill as the supervisor and the guard know it. */
export interface PlannedSkill extends Pick<AdmittedSkill, 'name' | 'description' | 'via' | 'grant' | 'pluginFolder'> {
  folder: string;
  /** The name of the run's own copy. A plugin's skill has none: it needs the rest of its plugin. */
  mountedAs: string | undefined;
  /** The folders that the copy links to. */
  dependencies: string[];
  /** Approved for this run or for good. */
  scripts: string[];
}

/** Has the guard check each skill, and reads it. One that is merely at hand is left out, with a warning, if it is refused. */
export async function admitSkills(
  context: Context,
  chosen: readonly ChosenSkill[],
  policy: Policy,
  { accept = false, checkout, approvedScripts }: Pick<RunOptions, 'accept' | 'checkout' | 'approvedScripts'>,
): Promise<AdmittedSkill[]> {
  const knownAs = identifier(context, checkout);
  const admitted = [];
  for (const skill of chosen) {
    // A runner relays other runs' logs meanwhile.
    await setImmediate();
    try {
      const copy = await readCopy(skill, policy);
      const approved = (known: KnownSkill) => approvedPart(context, known, accept && isWanted(skill), !approvedScripts);
      const known = knownAs(skill);
      const plugin = skill.plugin && known.outer?.pin?.scope.kind === 'project' ? known.outer : undefined;
      // Its hooks and servers start with the agent, so all of it must be as approved.
      if (plugin) await approved(plugin);
      admitted.push({ ...skill, ...(await approved(known)), copy, pluginFolder: plugin?.folder, recordId: known.id });
    } catch (error) {
      if (isWanted(skill) || !hasCode(error, 'skill_refused', 'too_large', 'unsafe_path')) throw error;
      context.warn(`${skill.name} is left out of the run: ${error.message}`);
    }
  }
  return admitted;
}

export type PlacedSkill = Pick<
  AdmittedSkill,
  | 'name'
  | 'description'
  | 'via'
  | 'plugin'
  | 'aliases'
  | 'realPath'
  | 'grant'
  | 'scripts'
  | 'unapprovedScripts'
  | 'copy'
  | 'pluginFolder'
>;

export function placeSkill(skill: PlacedSkill, mount: string, approved: readonly ScriptName[]): PlannedSkill {
  const { name, description, via } = skill;
  const mountedAs = skill.plugin ? undefined : folderName(name);
  const dependencies = [...skill.copy.links.values()];
  const names = [name, ...skill.aliases];
  const isApproved = (path: string) => approved.some((script) => names.includes(script.skill) && script.path === path);
  return {
    name,
    description,
    via,
    folder: mountedAs ? join(mount, 'skills', mountedAs) : skill.realPath,
    mountedAs,
    pluginFolder: skill.pluginFolder,
    dependencies,
    grant: widenGrant(
      skill.grant,
      dependencies.map((value) => ({ kind: 'read', value })),
    ),
    scripts: [...skill.scripts, ...skill.unapprovedScripts.filter(isApproved)],
  };
}

/**
 * The skill's grant and scripts as the guard sees them here. It throws `skill_refused` where the guard would not
 * activate it. A run that names its scripts, as a server's does, takes none from a review.
 */
async function approvedPart(context: Context, known: KnownSkill, acceptsAddedFiles: boolean, reviewCounts: boolean) {
  const { grant, scripts, refusal, question } = await describeGrant(context, known);
  if (refusal) throw new SkillmoatError('skill_refused', refusal, { kind: 'refused' });
  // The guard takes a mounted skill as approved, so the question that it would ask about added files comes up here.
  if (question && !acceptsAddedFiles)
    throw new SkillmoatError('skill_refused', `${known.name} ${question}`, {
      kind: 'refused',
      hint: `pass --accept to approve them for this run, or run \`skillmoat grant ${shellWord(known.name)} --current\``,
    });
  const paths = (approved: boolean) =>
    scripts.flatMap(({ path, state, byReview }) =>
      (state === 'approved' && (reviewCounts || !byReview)) === approved ? path : [],
    );
  return { grant, scripts: paths(true), unapprovedScripts: paths(false) };
}

/**
 * Where the working folder only stands for a checkout, its skills take over what was approved for their twins there.
 * Approvals name content by its hash, so a twin that differs approves nothing.
 */
function identifier(context: Context, checkout: RunOptions['checkout']): (skill: ChosenSkill) => KnownSkill {
  const [pins, root] = [new Pins(context), realPath(context.cwd)];
  const twinPins = checkout && new Pins({ ...context, cwd: checkout.repository });
  return ({ path, name }) => {
    const known = identify(context, pins, path, name);
    if (!twinPins || !isInside(root, known.folder)) return known;
    const twin = join(checkout.repository, relative(root, known.folder));
    return { ...known, id: unless(['invalid_lock'], () => identify(context, twinPins, twin, name).id) ?? known.id };
  };
}

export function writeCopy(folder: string, { bundle, links, loadable }: SkillSnapshot): void {
  writeFiles(folder, bundle.files);
  if (loadable) writeFileSync(join(folder, manifestName), loadable);
  for (const [path, target] of links) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  }
}

async function readCopy(
  { name: skillName, description, realPath: folder }: ChosenSkill,
  policy: Policy,
): Promise<SkillSnapshot> {
  const whole = folderTree(folder, { throughMirror: true });
  const links = new Map<string, string>();
  const isOwn = ({ path, name }: TreeEntry) => {
    if (dependencyFolder.test(path) && name !== '.git') links.set(path, join(folder, path));
    return !dependencyFolder.test(path);
  };
  const list = async (folders: readonly TreeEntry[]) => (await whole.list(folders)).map((all) => all.filter(isOwn));
  const bundle = await readBundle({ ...whole, list }, whole.root, { skipLitter: true, limits: limitsOf(policy) });
  return { bundle, links, loadable: loadableManifest(parseManifest(manifestBytes(bundle)), skillName, description) };
}
