import type { Consent } from '../install/consent.ts';
import type { Review } from '../install/review.ts';
import type { Context } from '../settings/context.ts';
import { groupBy } from '../text/order.ts';
import type { Options } from './command.ts';
import { accept, discard, dryRun, force, json, offline } from './options.ts';
import { tell } from './terminal/output.ts';
import { reviewsView } from './views/review.ts';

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
  {
    context,
    flags,
    interactive,
  }: {
    context: Context;
    flags: ConsentFlags;
    interactive: boolean;
  },
  verb = 'install',
): Promise<Consent> {
  const { yes, accept, force, discard, grantNeeded, dryRun } = flags;
  return {
    yes,
    accept,
    force,
    discard,
    grantNeeded,
    dryRun,
    prompter: interactive && !yes ? (await import('./prompter.ts')).terminalPrompter(context, verb) : undefined,
    onReview: async (reviews) =>
      tell(reviewsView(reviews, interactive ? await signalsFor(context, reviews) : undefined)),
  };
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
