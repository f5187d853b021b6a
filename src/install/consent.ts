import type { Agent } from '../agents/agents.ts';
import { SkillmoatError } from '../error.ts';
import { isAct } from '../grant/capability.ts';
import { widenGrant } from '../grant/grant.ts';
import { needsForce } from '../grant/level.ts';
import type { Policy } from '../policy/policy.ts';
import type { Context } from '../settings/context.ts';
import type { Offer } from '../sources/source.ts';
import { listSome, shellWord } from '../text/wording.ts';
import type { Trouble } from './held-back.ts';
import type { Conflict } from './plan/plan.ts';
import { permittedTools } from './proposed-grant.ts';
import { consentLevels, type Approved, type ConsentLevel, type Review } from './review.ts';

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

export interface ConsentRequest extends Consent {
  /** Hold back only the skills that are refused. Otherwise, if any is refused, all are. */
  partial?: boolean;
  /** The same, even where nothing at all is approved. */
  unattended?: boolean;
  /** How to go on without some refused skills. */
  without?: (names: string[]) => string;
}

/** A review that is in neither map was dropped by the person. */
export interface Decisions {
  approved: Map<Review, Approved>;
  held: Map<Review, Trouble>;
}

/** More would push the review off the screen. */
const mostWarnings = 5;

/** Shows the reviews, and settles each by the flags or by asking. */
export async function obtainConsent(
  context: Context,
  policy: Policy,
  reviews: Review[],
  consent: ConsentRequest,
): Promise<Decisions> {
  const acceptsAll = Boolean(consent.accept || consent.force);
  const open = reviews.filter(
    ({ need, refusals, offered }) => need !== 'nothing' || refusals.length > 0 || (acceptsAll && offered.length > 0),
  );
  const warnings = open.flatMap((review) => review.warnings);
  for (const warning of warnings.slice(0, mostWarnings)) context.warn(warning);
  if (warnings.length > mostWarnings)
    context.warn(`and ${warnings.length - mostWarnings} more like these; \`skillmoat inspect\` shows a skill's own`);
  if (open.length > 0) await consent.onReview?.(open);

  const refused = open.filter((review) => isRefused(review, consent));
  if (refused.length > 0 && !consent.unattended && !(consent.partial && consentGiven(consent) !== 'nothing')) {
    const without = refused.length < reviews.length ? consent.without : undefined;
    throw refusalOf(refused, without);
  }

  const asked = open.filter((review) => !refused.includes(review));
  const asks = asked.length > 0 && !saidYes(consent) && !consent.dryRun;
  const confirmed = asks ? await consent.prompter?.approve(asked) : undefined;
  if (confirmed?.length === 0)
    throw new SkillmoatError('not_approved', 'not approved; nothing was changed', { kind: 'refused' });
  const shown = new Set(confirmed ?? asked);
  const accepted = acceptsAll || confirmed !== undefined;
  return {
    approved: new Map(
      reviews
        .filter((review) => shown.has(review) || !open.includes(review))
        .map((review) => [review, approve(context, policy, review, consent, accepted && shown.has(review))]),
    ),
    held: await heldWithTitles(refused),
  };
}

/** Whether policy, or the lack of a flag, keeps a skill out. */
export function isRefused({ need, refusals }: Review, consent: Consent): boolean {
  return refusals.length > 0 || consentLevels.indexOf(need) > consentLevels.indexOf(consentGiven(consent));
}

/** A prompt approves what `--accept` does. Concealed or unread content takes a flag even on a terminal. */
function consentGiven({ yes, accept, force, dryRun, prompter }: Consent): ConsentLevel {
  return force ? 'force' : accept || prompter ? 'accept' : yes || dryRun ? 'yes' : 'nothing';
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

/** The rules come with the scanner, which a cached report does not load. */
async function heldWithTitles(refused: Review[]): Promise<Map<Review, Trouble>> {
  if (refused.length === 0) return new Map();
  const { rules } = await import('../vet/rules.ts');
  return new Map(
    refused.map((review) => {
      const found = review.report.findings.filter(({ level }) => level !== 'notice');
      const ruleTitles = Object.fromEntries(found.map(({ rule }) => [rule, rules[rule]?.title ?? rule]));
      return [review, { ...troubleWith(review), ...(found.length > 0 && { ruleTitles }) }];
    }),
  );
}

function troubleWith({ need, reasons, refusals }: Review): Trouble {
  if (refusals.length > 0) return { code: 'policy_refused', reason: refusals.join('; ') };
  const flag = need === 'accept' || need === 'force' ? need : undefined;
  return { code: 'not_approved', flag, reason: reasons.join('; ') || 'it needs your approval' };
}

function refusalOf(all: Review[], without: ConsentRequest['without']): SkillmoatError {
  const forbidden = all.filter(({ refusals }) => refusals.length > 0);
  const refused = forbidden.length > 0 ? forbidden : all;
  const lines = refused.slice(0, 10).map((review) => `${review.name}: ${troubleWith(review).reason}`);
  if (refused.length > 10) lines.push(listSome(refused.slice(10).map(({ name }) => name)));
  const most = consentLevels.findLast((need) => refused.some((review) => review.need === need));
  const hints = [
    forbidden.length > 0
      ? 'no flag overrides policy'
      : `read the review, then pass ${most === 'yes' ? '-y' : `--${most}`} to approve it`,
    without?.(refused.map(({ name }) => shellWord(name))),
  ];
  return new SkillmoatError(
    troubleWith(refused[0]!).code,
    `nothing was changed${lines.length > 1 ? ':\n  ' : '. '}${lines.join('\n  ')}`,
    { kind: 'refused', hint: hints.filter(Boolean).join('; ') },
  );
}

/** The way on, for a command that takes `--exclude`. */
export function excluding(names: string[]): string {
  return `or leave ${names.length > 1 ? 'them' : 'it'} out with --exclude ${names.join(' ')}`;
}
