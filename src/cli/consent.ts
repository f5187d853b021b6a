import { isRefused, saidYes, type Consent } from '../install/consent.ts';
import type { Review } from '../install/review.ts';
import type { Context } from '../settings/context.ts';
import { groupBy } from '../text/order.ts';
import type { Options, Invocation } from './command.ts';
import { accept, discard, dryRun, force, json, offline } from './options.ts';
import { tell } from './terminal/output.ts';
import type { ReviewSetting } from './views/review.ts';

/** The flags of every command that installs. */
export const consentOptions = {
  accept,
  force,
  discard,
  grantNeeded: { type: 'switch', help: 'Grant the tools that a skill needs even if its allowed-tools is empty' },
  dryRun,
  offline,
  json,
} as const satisfies Options;

type ConsentFlags = Omit<Consent, 'onReview' | 'prompter'> & { json?: boolean };

/** Turns flags into consent. Reviews go to standard error, and a person is asked only on a terminal without `-y`. `--accept` and `--force` leave the pickers. */
export async function consentOf(
  { context, flags, interactive }: Pick<Invocation, 'context' | 'interactive'> & { flags: ConsentFlags },
  verb = 'install',
): Promise<Consent> {
  const { yes, accept, force, discard, grantNeeded, dryRun } = flags;
  const asks = interactive && !yes;
  const setting: ReviewSetting = { grantsActs: Boolean(accept || force || asks) };
  const prompter = asks ? (await import('./prompter.ts')).terminalPrompter(context, verb, setting) : undefined;
  const consent = { yes, accept, force, discard, grantNeeded, dryRun, prompter };

  const onReview = async (reviews: Review[]) => {
    const { mostInFull, reviewsView } = await import('./views/many-reviews.ts');
    if (interactive) setting.signals = await signalsFor(context, reviews);
    const going = reviews.filter((review) => !isRefused(review, consent));
    const willAsk = asks && !saidYes(consent) && !dryRun;
    const refused = reviews.filter((review) => !going.includes(review));
    setting.refused = refused.map(({ name }) => name);
    // The prompter has a screen of its own for many skills.
    const shown = willAsk && going.length > mostInFull ? refused : reviews;
    if (shown.length > 0) tell(reviewsView(shown, setting));
    if (!willAsk) await (await import('./listing-warning.ts')).warnOfListing(context, going);
  };
  return { ...consent, onReview };
}

/** The directory's partner audits. They never decide anything, and only a person at a terminal sees them. */
async function signalsFor(context: Context, reviews: Review[]): Promise<Map<string, string>> {
  const fromGitHub = groupBy(
    reviews.filter(({ origin }) => origin.sourceType === 'github'),
    ({ origin }) => origin.source,
  );
  if (fromGitHub.size === 0) return new Map();
  const { partnerAudits } = await import('../sources/directory/audits.ts');
  const audits = await Promise.all(
    [...fromGitHub].map(([repository, own]) =>
      partnerAudits(
        context,
        repository,
        own.map(({ name }) => name),
      ),
    ),
  );
  return new Map(audits.flatMap((lines) => [...lines]));
}
