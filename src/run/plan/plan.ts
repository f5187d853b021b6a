import { relative } from 'node:path';
import { agentHome } from '../../agents/folders.ts';
import { adapterOf } from '../../agents/registry.ts';
import type { Prices } from '../../agents/spending.ts';
import { touch } from '../../files/touch.ts';
import { defaultBase, fetchBase, repositoryRoot, worktreePath } from '../../git/worktree.ts';
import { guardState } from '../../guard/folders.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { choosePermissionMode } from '../../policy/permission-mode.ts';
import { noResult, runTimeouts } from '../../protocol/run.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { withSlashCommand } from '../../skill/mentions.ts';
import { folderName } from '../../skill/names.ts';
import { planEnclosure, type Enclosure } from '../enclosure/plan-enclosure.ts';
import { expectFiles } from '../expected-files.ts';
import { canCapCost } from '../limits.ts';
import { chooseProfile } from '../profile.ts';
import type { RunRecord } from '../record.ts';
import { readRunSettings } from '../settings.ts';
import type { RunFiles } from '../store.ts';
import { admitSkills, placeSkill, type PlannedSkill, type SkillSnapshot } from './admit-skills.ts';
import { approveScriptsAndCost, estimateOf, judgeCost } from './approval.ts';
import { checkOptions, checkPrograms, settleArguments } from './checks.ts';
import { chooseSkills } from './choose-skills.ts';
import type { RunOptions } from './options.ts';
import { readPersona } from './persona.ts';
import { isRequested } from './roles.ts';

/** Everything that was decided before the start. The supervisor does only this. It is stored, so it holds no secret. */
export interface Plan {
  version: 1;
  /** The record as it begins. */
  record: RunRecord;
  worktree: string;
  /** The project's folder within the repository. */
  projectFolder: string;
  program: string;
  profileArgs: string[];
  /** Where the supervisor finds the agent's own folder, with its transcript. */
  agentHome: string;
  enclosure?: Enclosure;
  passEnv?: readonly string[];
  pairingFile?: string;
  /** A persona's. */
  instructions: string | undefined;
  skills: PlannedSkill[];
  notRunnable: string[];
  maxConcurrentRuns: number;
  prices: Prices;
}

export interface PlannedRun {
  plan: Plan;
  /** What to write in which folder. */
  copies: Map<string, SkillSnapshot>;
  /** The files of the skills that load with the prompt. */
  requested: Bundle[];
  profileEnv: Environment;
}

/** Checks a request and gets it approved. It writes nothing of the run, and whatever can be refused is refused here. */
export async function planRun(context: Context, files: RunFiles, request: RunOptions): Promise<PlannedRun> {
  const options = withSlashCommand(request);
  const { output = 'report', timeoutMinutes = runTimeouts.defaultMinutes } = options;
  checkOptions(options, timeoutMinutes);
  const root = findProjectRoot(context);
  const { checkout } = options;
  const repository = checkout?.repository ?? (await repositoryRoot(context));
  const policy = await loadPolicy(context, root);
  const settings = readRunSettings(context);
  const persona = options.persona === undefined ? undefined : readPersona(root, options.persona);
  const profile = chooseProfile(context, settings, options.profile, persona?.runtime);
  const { runtime } = profile;
  if (persona?.unknownProvider)
    context.warn(`the provider ${persona.unknownProvider} cannot run here, so ${runtime} does`);
  const personaFits = !persona?.unknownProvider && (persona?.runtime ?? runtime) === runtime;
  const model = options.model ?? (personaFits ? persona?.model : undefined) ?? profile.model;
  const permissionMode = choosePermissionMode(context, policy, options.permissionMode);

  // The skills are those that this profile's agent sees.
  const agentContext = { ...context, env: { ...context.env, ...profile.env } };
  context.progress('Reading the skills');
  const chosen = await chooseSkills(agentContext, options, { root, policy, runtime, persona });
  const invoked = chosen.find(({ via }) => via === 'invoked');
  const { text, values } = await settleArguments(invoked, options);

  await checkPrograms(context, repository, output);
  const base = options.base ?? (await defaultBase(context, repository));
  context.progress(`Fetching origin/${base}`);
  const [baseCommit, admitted] = await Promise.all([
    checkout?.commit ?? fetchBase(context, repository, base),
    admitSkills(agentContext, chosen, policy, options),
  ]);

  const canCap = canCapCost(runtime, [model], settings.prices, options.maxCostUsd);
  const cost = judgeCost(policy, estimateOf(policy, admitted), {
    canCap,
    maxCostUsd: options.maxCostUsd,
  });
  const approved = await approveScriptsAndCost(context, admitted, cost, options);
  for (const { recordId } of admitted.filter(isRequested)) touch(guardState(context, 'used'), recordId!);

  const placed = admitted.map((skill) => ({ planned: placeSkill(skill, files.mount, approved), copy: skill.copy }));
  const copies = new Map(placed.flatMap(({ planned, copy }) => (planned.mountedAs ? [[planned.folder, copy]] : [])));
  const slug = folderName(invoked?.name ?? persona?.slug ?? 'task').replace(/\.+/g, '-');

  const record: RunRecord = {
    ...noResult,
    version: 1,
    id: files.id,
    skill: invoked?.name ?? null,
    persona: persona?.slug ?? null,
    arguments: text,
    skills: admitted.map(({ name, copy, via }) => ({ name, digest: copy.bundle.digest, via })),
    runtime,
    profile: profile.name,
    model: model ?? null,
    output,
    permissionMode,
    timeoutMinutes,
    maxCostUsd: cost.maxCostUsd ?? null,
    repository,
    base,
    baseCommit,
    branch: `run/${files.id}-${slug}`,
    createdAt: new Date().toISOString(),
    expectedFiles: admitted
      .filter(isRequested)
      .flatMap((skill) => expectFiles(skill.manifest.outputSchema, values))
      .slice(0, 50),
    worktree: null,
    patchFile: null,
    usage: { ...noResult.usage, costUsd: 0 },
  };
  const skills = placed.map(({ planned }) => planned);
  const enclosure = planEnclosure(context, settings, skills, options);
  const plan: Plan = {
    version: 1,
    record,
    worktree: worktreePath(repository, `run-${files.id}`),
    projectFolder: checkout ? '' : relative(repository, root),
    program: profile.program,
    profileArgs: profile.args,
    agentHome: enclosure ? files.agentHome : agentHome(agentContext, adapterOf(runtime)),
    enclosure,
    passEnv: options.passEnv,
    pairingFile: options.pairingFile,
    instructions: persona?.instructions,
    skills,
    notRunnable: policy.flatMap((layer) => layer.notRunnable ?? []),
    maxConcurrentRuns: settings.maxConcurrentRuns,
    prices: settings.prices,
  };
  const requested = placed.flatMap(({ planned, copy }) => (isRequested(planned) ? copy.bundle : []));
  return { plan, copies, requested, profileEnv: profile.env };
}
