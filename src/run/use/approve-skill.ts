import { SkillmoatError, usageError } from '../../error.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import { isSensitive } from '../../grant/sensitive.ts';
import { obtainConsent, type Consent } from '../../install/consent.ts';
import { nothingAtHand } from '../../install/needs/at-hand.ts';
import { withUnmetBeyondFolder } from '../../install/needs/beyond-folder.ts';
import { gather } from '../../install/needs/gather.ts';
import { approvingHosts } from '../../install/needs/host-consent.ts';
import { reviewSkill, type Approved, type Review } from '../../install/review.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { assertNoRefusal, unapprovedRefusals } from '../../policy/refusals.ts';
import { projectScope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { withFetchedSkills, type FetchOptions } from '../../sources/fetch-skills.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { readRevocations } from '../../trust/revocations.ts';
import { withNeighbours } from './neighbours.ts';

export interface UseOptions extends Omit<Consent, 'discard' | 'dryRun'> {
  source: string;
  skill?: string;
  fullDepth?: boolean;
}

export type ApprovedSkill = Approved &
  Pick<Review, 'name' | 'bundle' | 'report' | 'origin' | 'needs'> &
  Pick<SourcedSkill, 'unadapted'>;

/** Reviews the skill, and those that it needs, as `add` would. Asking for it by name is approval enough unless `needsAnswer`. */
export async function approveSkill(
  context: Context,
  options: UseOptions,
  needsAnswer: (review: Review) => boolean,
): Promise<ApprovedSkill & { needed: ApprovedSkill[] }> {
  const scope = projectScope(context);
  await hearFromTeam(context);
  const policy = await loadPolicy(context, scope.root);
  // The skill is to be used without entering a lock.
  assertNoRefusal(unapprovedRefusals(policy, () => false));
  const { prompter } = options;
  const selection: FetchOptions = {
    policy,
    skills: options.skill ? [options.skill] : [],
    fullDepth: options.fullDepth,
    choose: prompter && ((offers) => prompter.chooseSkills(offers)),
  };
  const members = await withFetchedSkills(
    approvingHosts(context, options),
    options.source,
    selection,
    async (found, session) => {
      if (found.length !== 1) throw usageError('this takes exactly one skill', 'name it with --skill');
      const chosen = found.map((skill) => ({ name: skill.name, skill }));
      const gathering = { atHand: nothingAtHand, root: scope.root, policy };
      const [own, ...needed] =
        (await withNeighbours(session, chosen[0]!, gathering)) ?? (await gather(session, chosen, gathering));
      const isTaken = (name: string) => needed.some((each) => each.name === name);
      return [await withUnmetBeyondFolder(session, own!, { isTaken }), ...needed];
    },
  );

  const background = { scope, policy, revoked: readRevocations(context) };
  const reviews: Review[] = [];
  for (const member of members) reviews.push(await reviewSkill(context, background, member));
  const consent = reviews.some(needsAnswer) ? options : { ...options, yes: true, prompter: undefined };
  const { approved } = await obtainConsent(context, policy, reviews, consent);
  const [skill, ...needed] = reviews.map((review, index): ApprovedSkill => {
    const { name, bundle, report, origin, needs } = review;
    const approval = approved.get(review);
    if (!approval) throw new SkillmoatError('not_approved', `${name} was not approved`, { kind: 'refused' });
    return { name, bundle, report, origin, needs, unadapted: members[index]!.skill.unadapted, ...approval };
  });
  return { ...skill!, needed };
}

/** Whether a skill that an agent is about to follow takes more approval than having been asked for by name. */
export function needsAnswerToRun({ prompter }: Consent): (review: Review) => boolean {
  return ({ need, grant }) => need !== 'yes' || prompter !== undefined || capabilitiesOf(grant).some(isSensitive);
}
