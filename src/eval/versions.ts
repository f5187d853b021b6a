import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { hasManifest } from '../agents/candidates.ts';
import { readDraft, readWithout } from '../author/read-draft.ts';
import { readCatalog, skillNamed, type Catalog } from '../catalog/catalog.ts';
import { namesOf, type CatalogSkill } from '../catalog/model.ts';
import { renamed } from '../install/plan/rewrite.ts';
import type { ReviewedSkill } from '../install/review.ts';
import { layerRefusingRun, policyRequires } from '../policy/policy.ts';
import { sourceFolder } from '../project/lock-entry.ts';
import { projectScope } from '../project/scope.ts';
import { admitSkills, type PlacedSkill } from '../run/plan/admit-skills.ts';
import { assertRunnable, skillForRun, type ChosenSkill } from '../run/plan/choose-skills.ts';
import { namesNeeded } from '../run/plan/needed-skills.ts';
import { approveSkill, needsAnswerToRun, type ApprovedSkill } from '../run/use/approve-skill.ts';
import type { Context } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { createBundle, fileOf, manifestBytes, manifestOf, type Bundle, type SkillFile } from '../skill/bundle.ts';
import { resultFoldersAmong } from '../skill/evals/results.ts';
import { isTestFile } from '../skill/evals/suite.ts';
import { loadableManifest } from '../skill/manifest/loadable.ts';
import { pluginManifestPath } from '../skill/plugin.ts';
import { isWithin } from '../skill/tree/tree.ts';
import { listSome } from '../text/wording.ts';
import { dependencyFolder } from '../trust/difference.ts';
import { Pins } from '../trust/pins.ts';
import type { Lab } from './lab.ts';
import type { EvalOptions } from './options.ts';
import { skillsOfPlugin, type PluginSkill } from './plugin-skills.ts';

/** An approved skill. Its `copy`, which runs are given, lacks the tests that `bundle` has. */
export interface TrialSkill extends PlacedSkill {
  bundle: Bundle;
  /** Where it is on this machine, if it is. */
  folder?: string;
  /** The skills that its lock entry or its review lists as needed. */
  listedNeeds?: string[];
}

/** One side of a comparison. */
export interface Version extends TrialSkill {
  /** The skills that it needs, directly or not. Only its own side's runs have them. */
  needed: TrialSkill[];
}

/** Gives the skill of a name, if there is one for the runs. */
type Finder = (name: string) => TrialSkill | undefined | Promise<TrialSkill | undefined>;

const bareName = /^[\w-][\w.-]*(:[\w.-]+)?$/;
/** These stand for the skill that holds them. */
const manifestOrTests = /(^|\/)(skill\.md|evals(\/[^/]+\.json|\/)?|eval_queries\.json)$/i;

/** A folder or a source is vetted and approved as for `use`. An installed skill is checked as for a run. */
export async function resolveVersion(lab: Lab, word: string, options: EvalOptions): Promise<Version> {
  const { context } = lab;
  const path = resolve(context.cwd, word);
  const above = word === '.' ? foldersUpToGitRoot(context) : [];
  const folder = [path, resolve(context.cwd, word.replace(manifestOrTests, '$1.')), ...above].find(hasManifest);
  const accept = Boolean(options.accept || options.force);
  if (folder || !bareName.test(word)) {
    const request = {
      ...options,
      dryRun: false,
      ...(folder ? { source: folder, skill: undefined } : { source: existsSync(path) ? path : word }),
    };
    const { needed, ...approved } = await approveSkill(context, request, needsAnswerToRun(options));
    return withNeeded(lab, await sourcedCopy(lab, approved), accept, (name) => {
      const found = needed.find((skill) => skill.name === name);
      return found && sourcedCopy(lab, found);
    });
  }
  const agents = [lab.profile.runtime];
  const skill = await skillForRun(context, await readCatalog(context, { switchesOf: [] }), word, agents);
  return installedVersion(lab, skill, accept);
}

export async function installedVersion(lab: Lab, skill: CatalogSkill, accept: boolean): Promise<Version> {
  assertRunnable(lab.policy, namesOf(skill));
  const own = (await installedCopy(lab, { ...skill, via: 'invoked' }, accept))!;
  const plugin = skill.plugin && pluginFolderOf(skill.realPath);
  const skills = plugin ? await skillsOfPlugin(lab, await readInstalled(plugin), accept) : [];
  const inPlugin = skills.find(({ path }) => join(plugin!, path) === skill.realPath);
  return inPlugin ? { ...(await pluginVersion(lab, inPlugin)), folder: own.folder } : withNeeded(lab, own, accept);
}

export async function pluginVersion(lab: Lab, skill: PluginSkill): Promise<Version> {
  const [own, ...needed] = await skill.take();
  return updatedVersion(lab, own, needed);
}

export function readInstalled(folder: string): Promise<Bundle> {
  return readWithout(folder, ({ path }) => dependencyFolder.test(path));
}

function pluginFolderOf(folder: string): string | undefined {
  if (existsSync(join(folder, pluginManifestPath))) return folder;
  return dirname(folder) === folder ? undefined : pluginFolderOf(dirname(folder));
}

/** A skill, updated or as it is installed, with the skills that it needs as they are once the `approved` updates are in. */
export function updatedVersion(
  lab: Lab,
  own: ReviewedSkill | TrialSkill,
  approved: readonly ReviewedSkill[],
): Promise<Version> {
  return withNeeded(lab, 'copy' in own ? own : reviewedCopy(lab, own), false, (name) => {
    const found = approved.find((skill) => skill.name === name);
    return found && reviewedCopy(lab, found);
  });
}

/** A skill that did not come with it is taken from those that are installed, where it would find it after `add`. */
async function withNeeded(lab: Lab, skill: TrialSkill, accept: boolean, cameWithIt?: Finder): Promise<Version> {
  const reached = new Map([[skill.name, skill]]);
  let catalog: Promise<Catalog> | undefined;
  const installed: Finder = async (name) => {
    const found = skillNamed(await (catalog ??= readCatalog(lab.context, { switchesOf: [] })), name);
    if (!found || found.origin === 'bundled' || reached.has(found.name)) return undefined;
    if (layerRefusingRun(lab.policy, namesOf(found))) return undefined;
    return installedCopy(lab, { ...found, via: 'provided' }, accept);
  };
  const sought = new Set([skill.name]);
  for (const { bundle, listedNeeds } of reached.values()) {
    for (const name of namesNeeded(manifestBytes(bundle), listedNeeds)) {
      if (sought.has(name)) continue;
      sought.add(name);
      const found = (await cameWithIt?.(name)) ?? (await installed(name));
      if (found) reached.set(found.name, { ...found, via: 'provided' });
    }
  }
  return { ...skill, needed: [...reached.values()].slice(1) };
}

/** Absent if the guard refuses a skill that is merely `provided`. */
async function installedCopy({ context, policy }: Lab, skill: ChosenSkill, accept: boolean) {
  const [admitted] = await admitSkills(context, [skill], policy, { accept });
  if (!admitted) return undefined;
  const { needs, originalName } = new Pins(context).at(skill.path, skill.name)?.pin?.entry ?? {};
  const name = skill.plugin ? skill.name.slice(skill.plugin.length + 1) : skill.name;
  const placed = { ...admitted, name, plugin: undefined, pluginFolder: undefined };
  return {
    ...settleScripts(
      context,
      withoutTests(originalName && skill.via === 'invoked' ? asInSource(placed, originalName) : placed),
      accept,
    ),
    folder: skill.realPath,
    listedNeeds: needs,
  };
}

/** A skill's tests know it by the name that it had before `--as`. */
function asInSource(skill: PlacedSkill, name: string): PlacedSkill {
  const bundle = renamed(skill.copy.bundle, name);
  const loadable = loadableManifest(manifestOf(bundle), name, skill.description);
  return { ...skill, name, aliases: [], copy: { ...skill.copy, bundle, loadable } };
}

/** Of a folder, the runs get only the files that `publish` would send, and a result belongs to the digest of those. */
async function sourcedCopy(lab: Lab, approved: ApprovedSkill): Promise<TrialSkill> {
  const { origin, bundle, unadapted = bundle } = approved;
  const folder = sourceFolder(projectScope(lab.context), origin);
  if (!folder) return reviewedCopy(lab, approved);
  const outgoing = await readDraft(lab.context, folder);
  const isKept = ({ path }: SkillFile) => fileOf(outgoing, path) || !fileOf(unadapted, path);
  return { ...reviewedCopy(lab, { ...approved, bundle: createBundle(bundle.files.filter(isKept)) }), folder };
}

function reviewedCopy(
  { context, policy }: Lab,
  { name, bundle, report, grant, accepted, needs }: ReviewedSkill,
): TrialSkill {
  assertRunnable(policy, [name]);
  const manifest = manifestOf(bundle);
  const description = manifest.description ?? '';
  const isPlain = (path: string) => {
    const script = report.files.find((file) => file.path === path)?.script;
    return script?.parsed && !script.dynamic && !policyRequires(policy, 'confirmScripts');
  };
  const scripts = (grant.scripts ?? []).filter((path) => fileOf(bundle, path));
  const version = withoutTests({
    name,
    description,
    via: 'invoked',
    aliases: [],
    realPath: '',
    grant,
    scripts: scripts.filter(isPlain),
    unapprovedScripts: scripts.filter((path) => !isPlain(path)),
    copy: { bundle, links: new Map(), loadable: loadableManifest(manifest, name, description) },
  });
  return { ...settleScripts(context, version, accepted), listedNeeds: needs?.skills };
}

export function withoutTests(skill: PlacedSkill): TrialSkill {
  const { bundle } = skill.copy;
  const results = resultFoldersAmong(bundle.files.map(({ path }) => path));
  const isKept = (path: string) => !isTestFile(path) && !results.some((folder) => isWithin(folder, path));
  return {
    ...skill,
    bundle,
    scripts: skill.scripts.filter(isKept),
    unapprovedScripts: skill.unapprovedScripts.filter(isKept),
    copy: { ...skill.copy, bundle: createBundle(bundle.files.filter(({ path }) => isKept(path))) },
  };
}

function settleScripts(context: Context, version: TrialSkill, accepted: boolean): TrialSkill {
  const { name, scripts, unapprovedScripts } = version;
  if (accepted) return { ...version, scripts: [...scripts, ...unapprovedScripts], unapprovedScripts: [] };
  if (unapprovedScripts.length > 0)
    context.warn(`the runs may not use ${listSome(unapprovedScripts, 4)} of ${name}; read them, then pass --accept`);
  return version;
}
