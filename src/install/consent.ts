import type { Agent } from '../agents/agents.ts';
import { SkillmoatError } from '../error.ts';
import { isAct } from '../grant/capability.ts';
import { widenGrant } from '../grant/grant.ts';
import { needsForce } from '../grant/level.ts';
import type { Policy } from '../policy/policy.ts';
import type { Context } from '../settings/context.ts';
import type { Offer } from '../sources/source.ts';
import { listSome, shellWord } from '../text/wording.ts';
import type { Conflict } from './plan/plan.ts';
import { permittedTools } from './proposed-grant.ts';
import { consentLevels, type Approved, type Review } from './review.ts';

/** What has been approved in advance. Nothing is implied by running in an agent or without a terminal. */
export interface Consent {
  /** Ordinary prompts, and the grant of a new skill whose verdict is `pass`, with the tools that it needs. No act. */
  yes?: boolean;
  /** Also `consent` findings, the acts that the review showed, and a grant that an update widens. */
  accept?: boolean;
  /** Also `incomplete` and `block` findings. It never overrides policy. */
  force?: boolean;
  /** Replacing or removing an edited or hand-written skill. A backup is kept. */
  discard?: boolean;
  /** Grant the tools that a skill's instructions need even if its `allowed-tools` is empty, or it is installed already. */
  grantNeeded?: boolean;
  /** Work out everything and change nothing. */
  dryRun?: boolean;
  /** Shows the reviews that need a decision, before it is taken. */
  onReview?: (reviews: Review[]) => void | Promise<void>;
  /** Asks a person for whatever the flags leave open. */
  prompter?: Prompter;
}

/** Offered by a picker, which leaves the person's answer in it. */
export interface ScopeChoice {
  global: boolean;
}

export interface Prompter {
  chooseSkills(offers: Offer[], scope?: ScopeChoice): Promise<Offer[]>;
  chooseAgents(agents: readonly Agent[], detected: readonly Agent[], scope?: ScopeChoice): Promise<Agent[]>;
  /** Resolves to the reviews that the person approved. The others are left out. */
  approve(reviews: Review[]): Promise<Review[]>;
  discard(conflicts: Conflict[]): Promise<boolean>;
  confirm(question: string): Promise<boolean>;
}

export function saidYes({ yes, accept, force }: Consent): boolean {
  return Boolean(yes || accept || force);
}

/** Shows the reviews and returns each one's approved grant. If any is refused, all are. */
export async function obtainConsent(
  context: Context,
  policy: Policy,
  reviews: Review[],
  consent: Consent,
  without?: (names: string[]) => string,
): Promise<Approved[]> {
  const acceptsAll = Boolean(consent.accept || consent.force);
  const open = reviews.filter(
    ({ need, refusals, offered }) => need !== 'nothing' || refusals.length > 0 || (acceptsAll && offered.length > 0),
  );
  for (const warning of open.flatMap(({ warnings }) => warnings)) context.warn(warning);
  if (open.length > 0) await consent.onReview?.(open);
  const goOn = (refused: Review[]) =>
    refused.length < reviews.length ? without?.(refused.map(({ name }) => shellWord(name))) : undefined;

  const forbidden = open.filter(({ refusals }) => refusals.length > 0);
  if (forbidden.length > 0) {
    throw refusal('policy_refused', forbidden, ({ refusals }) => refusals, [
      'no flag overrides policy',
      goOn(forbidden),
    ]);
  }
  // A prompt approves what --accept does. Concealed or unread content takes a flag even on a terminal.
  const accepts = consent.accept || consent.prompter;
  const given = consent.force ? 'force' : accepts ? 'accept' : consent.yes || consent.dryRun ? 'yes' : 'nothing';
  const unapproved = open.filter(({ need }) => consentLevels.indexOf(need) > consentLevels.indexOf(given));
  if (unapproved.length > 0) {
    const most = consentLevels.findLast((need) => unapproved.some((review) => review.need === need));
    const flag = most === 'yes' ? '-y' : `--${most}`;
    throw refusal(
      'not_approved',
      unapproved,
      ({ reasons }) => (reasons.length > 0 ? reasons : ['it needs your approval']),
      [`read the review, then pass ${flag} to approve it`, goOn(unapproved)],
    );
  }

  const asks = open.length > 0 && !saidYes(consent) && !consent.dryRun;
  const confirmed = asks ? await consent.prompter?.approve(open) : undefined;
  if (confirmed && confirmed.length < open.length)
    throw new SkillmoatError('not_approved', 'not approved; nothing was changed', { kind: 'refused' });
  return reviews.map((review) =>
    approve(context, policy, review, consent, open.includes(review) && (acceptsAll || confirmed !== undefined)),
  );
}

function approve(context: Context, policy: Policy, review: Review, consent: Consent, accepted: boolean): Approved {
  const { name, need, grant, offered, report } = review;
  if (need === 'nothing') return { grant, accepted };
  for (const { level, rule, file, line, message } of need === 'force' ? report.findings : []) {
    if (needsForce(level)) context.warn(`--force overrides ${level} ${rule} in ${name}, ${file}:${line}: ${message}`);
  }
  const more = [
    ...(accepted ? offered.filter(isAct) : []),
    ...(consent.grantNeeded ? permittedTools(report.undeclaredTools, policy) : []),
  ];
  return { grant: more.length > 0 ? widenGrant(grant, more) : grant, accepted };
}

function refusal(
  code: string,
  refused: Review[],
  why: (review: Review) => string[],
  hints: (string | undefined)[],
): SkillmoatError {
  const lines = refused.slice(0, 10).map((review) => `${review.name}: ${why(review).join('; ')}`);
  if (refused.length > 10) lines.push(listSome(refused.slice(10).map(({ name }) => name)));
  const message = `nothing was changed${lines.length > 1 ? ':\n  ' : '. '}${lines.join('\n  ')}`;
  return new SkillmoatError(code, message, { kind: 'refused', hint: hints.filter(Boolean).join('; ') });
}

/** The way on, for a command that takes `--exclude`. */
export function excluding(names: string[]): string {
  return `or leave ${names.length > 1 ? 'them' : 'it'} out with --exclude ${names.join(' ')}`;
}
