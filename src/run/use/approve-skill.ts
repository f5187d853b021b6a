import { usageError } from '../../error.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import { isSensitive } from '../../grant/sensitive.ts';
import { obtainConsent, type Consent } from '../../install/consent.ts';
import { reviewSkill, type Approved, type Review } from '../../install/review.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { assertNoRefusal, unapprovedRefusals } from '../../policy/refusals.ts';
import { projectScope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { fetchSkills } from '../../sources/fetch-skills.ts';
import { readRevocations } from '../../trust/revocations.ts';

export interface UseOptions extends Omit<Consent, 'discard' | 'dryRun'> {
  source: string;
  skill?: string;
  fullDepth?: boolean;
}

/** Reviews the skill as `add` would. Asking for it by name is approval enough unless `needsAnswer`. */
export async function approveSkill(
  context: Context,
  options: UseOptions,
  needsAnswer: (review: Review) => boolean,
): Promise<Approved & Pick<Review, 'name' | 'bundle' | 'report'>> {
  const scope = projectScope(context);
  await hearFromTeam(context);
  const policy = await loadPolicy(context, scope.root);
  // The skill is to be used without entering a lock.
  assertNoRefusal(unapprovedRefusals(policy, () => false));
  const { prompter } = options;
  const [skill, ...others] = await fetchSkills(context, options.source, {
    policy,
    skills: options.skill ? [options.skill] : [],
    fullDepth: options.fullDepth,
    choose: prompter && ((offers) => prompter.chooseSkills(offers)),
  });
  if (!skill || others.length > 0) throw usageError('this takes exactly one skill', 'name it with --skill');

  const review = await reviewSkill(
    context,
    { scope, policy, revoked: readRevocations(context) },
    { name: skill.name, skill },
  );
  const consent = needsAnswer(review) ? options : { ...options, yes: true, prompter: undefined };
  const { approved } = await obtainConsent(context, policy, [review], consent);
  return { name: skill.name, bundle: skill.bundle, report: review.report, ...approved.get(review)! };
}

/** Whether a skill that an agent is about to follow takes more approval than having been asked for by name. */
export function needsAnswerToRun({ prompter }: Consent): (review: Review) => boolean {
  return ({ need, grant }) => need !== 'yes' || prompter !== undefined || capabilitiesOf(grant).some(isSensitive);
}
