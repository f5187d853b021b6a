import { resolve } from 'node:path';
import { hasManifest } from '../agents/candidates.ts';
import { readDraft } from '../author/read-draft.ts';
import { readCatalog } from '../catalog/catalog.ts';
import { namesOf, type CatalogSkill } from '../catalog/model.ts';
import { realPath } from '../files/read.ts';
import type { Approved, Review } from '../install/review.ts';
import { policyRequires, type Policy } from '../policy/policy.ts';
import { admitSkills, type PlacedSkill } from '../run/plan/admit-skills.ts';
import { assertRunnable, skillForRun } from '../run/plan/choose-skills.ts';
import { approveSkill, needsAnswerToRun } from '../run/use/approve-skill.ts';
import type { Context } from '../settings/context.ts';
import { createBundle, fileOf, manifestOf, type Bundle } from '../skill/bundle.ts';
import { isTestFile } from '../skill/evals/suite.ts';
import { loadableManifest } from '../skill/manifest/loadable.ts';
import { listSome } from '../text/wording.ts';
import type { Lab } from './lab.ts';
import type { EvalOptions } from './options.ts';

/** An approved skill. Its `copy`, which runs are given, lacks the tests that `bundle` has. */
export interface Version extends PlacedSkill {
  bundle: Bundle;
  /** Where it is on this machine, if it is. */
  folder?: string;
}

const bareName = /^[\w-][\w.-]*(:[\w.-]+)?$/;
const manifestAtEnd = /(^|\/)skill\.md$/i;

/** A folder or a source is vetted and approved as for `use`. An installed skill is checked as for a run. */
export async function resolveVersion(lab: Lab, word: string, options: EvalOptions): Promise<Version> {
  const { context, policy } = lab;
  const folder = resolve(context.cwd, word.replace(manifestAtEnd, '$1.'));
  const isFolder = hasManifest(folder);
  if (isFolder || !bareName.test(word)) {
    const request = {
      ...options,
      dryRun: false,
      ...(isFolder ? { source: folder, skill: undefined } : { source: word }),
    };
    const approved = await approveSkill(context, request, needsAnswerToRun(options), { withNeeds: !isFolder });
    if (!isFolder) return reviewedVersion(context, policy, approved);
    // A result belongs to a digest, so it is of the files that `publish` would send.
    const outgoing = new Set((await readDraft(context, folder)).files.map(({ path }) => path));
    const bundle = createBundle(approved.bundle.files.filter(({ path }) => outgoing.has(path)));
    return { ...reviewedVersion(context, policy, { ...approved, bundle }), folder: realPath(folder) };
  }
  const agents = [lab.profile.runtime];
  const skill = await skillForRun(context, await readCatalog(context, { switchesOf: [] }), word, agents);
  return installedVersion(lab, skill, Boolean(options.accept || options.force));
}

export async function installedVersion(
  { context, policy }: Lab,
  skill: CatalogSkill,
  accept: boolean,
): Promise<Version> {
  assertRunnable(policy, namesOf(skill));
  const [admitted] = await admitSkills(context, [{ ...skill, via: 'invoked' }], policy, { accept });
  const name = skill.plugin ? skill.name.slice(skill.plugin.length + 1) : skill.name;
  const version = withoutTests({ ...admitted!, name, plugin: undefined });
  return { ...settleScripts(context, version, accept), folder: skill.realPath };
}

export function reviewedVersion(
  context: Context,
  policy: Policy,
  { name, bundle, report, grant, accepted }: Approved & Pick<Review, 'name' | 'bundle' | 'report'>,
): Version {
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
  return settleScripts(context, version, accepted);
}

export function withoutTests(skill: PlacedSkill): Version {
  const { bundle } = skill.copy;
  const isKept = (path: string) => !isTestFile(path);
  return {
    ...skill,
    bundle,
    scripts: skill.scripts.filter(isKept),
    unapprovedScripts: skill.unapprovedScripts.filter(isKept),
    copy: { ...skill.copy, bundle: createBundle(bundle.files.filter(({ path }) => isKept(path))) },
  };
}

function settleScripts(context: Context, version: Version, accepted: boolean): Version {
  const { name, scripts, unapprovedScripts } = version;
  if (accepted) return { ...version, scripts: [...scripts, ...unapprovedScripts], unapprovedScripts: [] };
  if (unapprovedScripts.length > 0)
    context.warn(`the runs may not use ${listSome(unapprovedScripts, 4)} of ${name}; read them, then pass --accept`);
  return version;
}
