import { SkillmoatError } from '../../error.ts';
import type { Policy } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import { dollars, listSome } from '../../text/wording.ts';
import type { AdmittedSkill } from './admit-skills.ts';
import type { RunApproval, RunOptions, ScriptName } from './options.ts';
import { isRequested, isWanted } from './roles.ts';

/**
 * Policy approves a run that is estimated at no more than its threshold, and caps it there, because the estimate is only
 * a claim. So a run that cannot be capped is never approved that way. A project can lower the threshold, but not set one.
 */
export function judgeCost(
  policy: Policy,
  estimatedCostUsd: number | undefined,
  { canCap, maxCostUsd }: { canCap: boolean; maxCostUsd: number | undefined },
): Omit<RunApproval, 'scripts'> {
  const setters = policy.filter((layer) => layer.autoApproveCostUsd !== undefined);
  const threshold = setters.some(({ layer }) => layer !== 'project')
    ? Math.min(...setters.map((layer) => layer.autoApproveCostUsd!))
    : undefined;
  const judged = (costQuestion?: string, cap?: number) => ({ estimatedCostUsd, costQuestion, maxCostUsd: cap });
  const claim = estimatedCostUsd === undefined ? undefined : `is estimated at ${dollars(estimatedCostUsd)}`;

  if (threshold === undefined) return judged(claim, maxCostUsd);
  const limit = `policy approves up to ${dollars(threshold)}`;
  if (estimatedCostUsd === undefined) return judged(`has no estimated cost, and ${limit}`, maxCostUsd);
  if (estimatedCostUsd > threshold || threshold === 0) return judged(`${claim}, and ${limit}`, maxCostUsd);
  if (!canCap) return judged(`${claim}, but cannot be capped without a price for its model`, maxCostUsd);
  if ((maxCostUsd ?? 0) > threshold) return judged(`may cost ${dollars(maxCostUsd!)}, and ${limit}`, maxCostUsd);
  return judged(undefined, maxCostUsd ?? threshold);
}

/**
 * What the skills' authors say that the run costs. An attached skill may never be loaded, so its estimate is no reason to
 * ask: it counts only where policy wants an estimate of every run.
 */
export function estimateOf(policy: Policy, skills: readonly AdmittedSkill[]): number | undefined {
  const isWantedByPolicy = policy.some(({ autoApproveCostUsd }) => autoApproveCostUsd !== undefined);
  const estimates = skills
    .filter(isWantedByPolicy ? isWanted : isRequested)
    .flatMap(({ manifest }) => manifest.estimatedCostUsd ?? []);
  return estimates.length > 0 ? estimates.reduce((a, b) => a + b) : undefined;
}

/** Returns the scripts that this run may use. Those of a skill that is merely attached or needed never keep it from starting. */
export async function approveScriptsAndCost(
  context: Context,
  skills: readonly AdmittedSkill[],
  cost: Omit<RunApproval, 'scripts'>,
  options: RunOptions,
): Promise<readonly ScriptName[]> {
  const scriptsOf = (some: AdmittedSkill[]) =>
    some.flatMap(({ name, unapprovedScripts }) => unapprovedScripts.map((path) => ({ skill: name, path })));
  const approved = await obtainApproval({ ...cost, scripts: scriptsOf(skills.filter(isRequested)) }, options);
  const attached = scriptsOf(skills.filter(({ via, isNeeded }) => via === 'attached' || isNeeded));
  if (options.accept) return [...approved, ...attached];
  if (attached.length > 0 && !options.approvedScripts)
    context.warn(`the run may not use ${listScripts(attached)}, which nobody has approved; pass --accept to let it`);
  return approved;
}

function listScripts(scripts: readonly ScriptName[]): string {
  return listSome(
    scripts.map(({ skill, path }) => `${skill}/${path}`),
    50,
  );
}

/** Gets what is still open approved, by the options or by a person. */
async function obtainApproval(approval: RunApproval, options: RunOptions): Promise<readonly ScriptName[]> {
  const given = options.accept ? approval.scripts : options.approvedScripts;
  const scripts = given ? [] : approval.scripts;
  const costQuestion = options.yes || options.accept ? undefined : approval.costQuestion;
  if (scripts.length === 0 && !costQuestion) return given ?? [];
  if (await options.approve?.({ ...approval, scripts, costQuestion })) return given ?? scripts;

  const kind = 'refused';
  if (options.approve)
    throw new SkillmoatError('not_approved', 'the run was not approved; nothing was started', { kind });
  if (scripts.length === 0)
    throw new SkillmoatError('cost_not_approved', `the run ${costQuestion}`, { kind, hint: 'pass -y to approve it' });
  throw new SkillmoatError('scripts_not_approved', `nobody has approved these scripts: ${listScripts(scripts)}`, {
    kind,
    hint: 'read them, then pass --accept to approve them for this run, or approve one for good with `skillmoat grant SKILL --script PATH`',
  });
}
