import { basename, join, relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { agentHome } from '../../agents/folders.ts';
import { adapterOf } from '../../agents/registry.ts';
import { readCatalog, type CatalogSkill } from '../../catalog/catalog.ts';
import { namesOf } from '../../catalog/model.ts';
import { unless } from '../../error.ts';
import { readBytes, statOf } from '../../files/read.ts';
import { withAllNeeded } from '../../install/needs/dependants.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { layerRefusingRun, type Policy } from '../../policy/policy.ts';
import { shownAddress } from '../../project/lock-entry.ts';
import { lockedName, readLock, type Lock } from '../../project/lock-file.ts';
import { globalScope, projectScope, type Scope } from '../../project/scope.ts';
import type { ProjectPlace } from '../../protocol/link/commands.ts';
import type { InstalledSkill, Inventory, Provenance } from '../../protocol/link/skills.ts';
import { listPersonas } from '../../run/personas.ts';
import { manifestBytes } from '../../skill/bundle.ts';
import { argumentHintOf } from '../../skill/manifest/arguments.ts';
import { parseManifest, type Manifest } from '../../skill/manifest/manifest.ts';
import { provenanceName } from '../../skill/paths.ts';
import type { Report } from '../../vet/report.ts';
import { offeredProfiles, type OfferedProfile } from '../profiles.ts';
import type { LocalRunner } from '../runner.ts';
import { separateScope } from '../skills/in-profile.ts';
import { mendProposals } from '../skills/mend-proposals.ts';
import { openProposals } from '../skills/open-proposals.ts';
import { parseProvenance, type CommitSkill } from './commit-skills.ts';
import { readProject, withProjectFolder } from './project-state.ts';
import { withScanner, type Scanner } from './scan-thread.ts';

/** What is installed for a project: its own skills on origin, then each profile's and their plugins'. */
export async function readInventory(runner: LocalRunner, place: ProjectPlace): Promise<Inventory> {
  const project = await readProject(runner, place);
  const read = async (cwd: string, scan: Scanner) => {
    const policy = await loadPolicy(runner.context, cwd);
    const skills: InstalledSkill[] = [];
    const lock = readableLock(projectScope(runner.context, cwd));
    const inProject = provenanceFinder(lock);
    for (const skill of project.skills) {
      const needs = lock && [...withAllNeeded(lock, [skill.name])].slice(1);
      skills.push({
        ...(await projectSkill(scan, policy, { ...skill, provenance: inProject(skill.name, skill.provenance) })),
        needs: needs?.length ? needs : undefined,
      });
    }
    for (const profile of offeredProfiles(runner)) {
      const inProfile = provenanceFinder(readableLock(separateScope(runner, profile) ?? globalScope(runner.context)));
      const catalog = await readCatalog({ ...profile.context, cwd }, { agent: profile.runtime });
      for (const skill of [...catalog.skills, ...catalog.excluded])
        if (['user', 'enterprise', 'plugin'].includes(skill.origin) && skill.status !== 'shadowed')
          skills.push(await profileSkill(scan, profile, policy, skill, inProfile));
    }
    const proposals = await openProposals({ cwd: project.repository, env: runner.context.env }, place.base);
    await mendProposals(runner, project.repository, project.commit, proposals);
    // Their skills of the project are not in this folder, so the server settles which of those that seem missing are.
    const personas = await listPersonas({ ...runner.context, cwd });
    return { commit: project.commit, skills, proposals, personas };
  };
  return withProjectFolder(runner, project, (cwd) => withScanner(runner.context, (scan) => read(cwd, scan)));
}

async function projectSkill(scan: Scanner, policy: Policy, skill: CommitSkill): Promise<InstalledSkill> {
  const { bundle, links: _links, ...known } = skill;
  const manifest = parseManifest(bundle ? manifestBytes(bundle) : '');
  return {
    ...known,
    ...(await describe(manifest, bundle && (await scan.bundle(bundle)))),
    group: 'project',
    profile: null,
    runnable: Boolean(manifest.description) && !layerRefusingRun(policy, [skill.name, manifest.name ?? skill.name]),
  };
}

async function profileSkill(
  scan: Scanner,
  profile: OfferedProfile,
  policy: Policy,
  skill: CatalogSkill,
  findProvenance: ProvenanceFinder,
): Promise<InstalledSkill> {
  const { context, runtime } = profile;
  const { name, realPath, status } = skill;
  const report = status === 'loaded' ? await scan.folder(realPath) : undefined;
  const file = join(realPath, provenanceName);
  const recorded = statOf(file)?.isFile() ? parseProvenance(readBytes(file)) : null;
  return {
    ...(await describe(skill.manifest, report)),
    name,
    group: skill.origin === 'plugin' ? 'plugin' : 'profile',
    profile: profile.name,
    path: relative(agentHome(context, adapterOf(runtime)), skill.path),
    runtime,
    repositorySkill: false,
    problem: skill.reason ?? null,
    runnable: status === 'loaded' && !layerRefusingRun(policy, namesOf(skill)),
    provenance: skill.origin === 'user' ? findProvenance(basename(skill.path), recorded) : recorded,
  };
}

async function describe(manifest: Manifest, report: Report | undefined) {
  // Logs are being relayed meanwhile.
  await setImmediate();
  return {
    description: (manifest.description ?? '').slice(0, 1024),
    argumentHint: argumentHintOf(manifest)?.slice(0, 1024) ?? null,
    digest: report?.digest ?? null,
    scripts: report?.capabilities.flatMap(({ kind, value }) => (kind === 'script' ? value : [])) ?? [],
  };
}

const readableLock = (scope: Scope) => unless(['invalid_lock'], () => readLock(scope));

/** Says where the skill in a folder came from. `recorded` is the content of its provenance file. */
type ProvenanceFinder = (folder: string, recorded: Provenance | null) => Provenance | null;

/** The lock comes first, since the command writes no provenance file. */
function provenanceFinder(lock: Lock | undefined): ProvenanceFinder {
  return (folder, recorded) => {
    const name = lock && lockedName(lock, folder);
    if (name === undefined) return recorded;
    const { source, sourceType, ref, commit, digest, originalName } = lock!.skills.get(name)!;
    const installedAt = recorded?.digest === digest ? recorded?.installedAt : undefined;
    return {
      source: shownAddress(source),
      sourceType,
      ref,
      skill: originalName ?? name,
      commit,
      digest,
      installedAt,
    };
  };
}
