import { isAct } from '../../grant/capability.ts';
import { capabilitiesOf, grantOf } from '../../grant/grant.ts';
import { rankOf } from '../../grant/level.ts';
import type { Review } from '../../install/review.ts';
import { groupReviews, type ReviewGroup } from '../../review/wording/review-statements.ts';
import { signatureInWords } from '../../review/wording/signature.ts';
import { capabilityStatements } from '../../review/wording/statements.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth } from '../terminal/table.ts';
import { originLabel } from './labels.ts';
import { briefNeedsOfMany, needsOfMany, unmetOfMany } from './needs.ts';
import { shownPatchView } from './patch.ts';
import { colourOf, levelLabel, linesOf, statementView } from './report-parts.ts';
import { reviewView, type ReviewSetting } from './review.ts';

/** Up to this many skills get a full review each. More are grouped by what is said of them. */
export const mostInFull = 3;

const mostGroupLines = 16;
const mostCountedLines = 4;
const mostSigners = 2;
/** Left on the screen for what became of the skills. */
const linesAfter = 4;

export function reviewsView(reviews: readonly Review[], setting: ReviewSetting = {}): string {
  if (reviews.length <= mostInFull) return `${reviews.map((review) => reviewView(review, setting)).join('\n\n')}\n`;
  const groups = groupReviews(reviews);
  const more = reviews.some(({ changes }) => changes)
    ? '`skillmoat diff` shows them in full'
    : `\`skillmoat inspect SOURCE --${reviews.some(({ origin }) => origin.wholePlugin) ? 'plugin' : 'skill'} NAME\` shows one in full`;
  const signed = signersView(reviews);
  const summary = (unmet: string[], needs: string[], room: number) =>
    [
      ...unmet,
      reviewsHeading(reviews),
      ...signed,
      ...groupsView(groups, room - signed.length),
      ...needs,
      style.dim(`  ${more}.`),
    ].join('\n');
  const rows = (process.stderr.rows || Infinity) - linesAfter;
  const full = summary(unmetOfMany(reviews), needsOfMany(reviews), mostGroupLines);
  const brief = briefNeedsOfMany(reviews);
  return [
    full.split('\n').length <= rows ? full : summary([], brief, rows - brief.length - 2),
    ...reviews.flatMap(({ name, patch }) => (patch ? shownPatchView(name, patch) : [])),
    ...(setting.grantsActs ? grantedActs(reviews) : []),
    '',
  ].join('\n');
}

/** Who signed how many. A signature that does not match is among the findings. */
function signersView(reviews: readonly Review[]): string[] {
  const said = reviews.flatMap(({ signature }) =>
    signature && signature.status !== 'changed' ? signatureInWords(signature) : [],
  );
  const lines = Array.from(
    groupBy(said, (words) => words),
    ([words, all]) => `  ${oneLine(`${count(all.length, 'signature')} ${words}`, screenWidth() - 3)}`,
  );
  const more = lines.length - mostSigners;
  return more > 0 ? [...lines.slice(0, mostSigners), `  and ${count(more, 'other signer')}`] : lines;
}

/** A line for each finding and, as far as `room` lines go, for the gravest other groups. The rest are only counted. */
function groupsView(groups: readonly ReviewGroup[], room: number): string[] {
  const own =
    groups.length > room
      ? groups.filter(({ statement }, index) => statement.finding || index < room - mostCountedLines)
      : groups;
  const rest = groups.slice(own.length).map(({ statement, members }) => `${statement.lead} (${members.length})`);
  const counted = (most: number): string[] => {
    const lines = linesOf(`Also: ${listSome(rest, most)}`, 2);
    return lines.length > mostCountedLines && most > 1 ? counted(most - 1) : lines;
  };
  return [
    ...own.map((group) => groupLine(group, screenWidth() - 3)),
    ...(rest.length > 0 ? counted(rest.length) : []),
  ].map((line) => `  ${line}`);
}

/** @example '18 skills from acme/skills @ 1a2b3c4: 2 consent, 16 pass' */
export function reviewsHeading(reviews: readonly Review[]): string {
  const origins = new Set(reviews.map(({ origin }) => originLabel(origin)));
  const verdicts = reviews.map(({ report }) => report.verdict).sort((a, b) => rankOf(b) - rankOf(a));
  const totals = Array.from(
    groupBy(verdicts, (verdict) => verdict).values(),
    (all) => `${all.length} ${levelLabel(all[0])}`,
  );
  const several = reviews.every(({ origin }) => origin.sourceType === 'team')
    ? "your team's directory"
    : count(origins.size, 'source');
  const from = origins.size === 1 ? oneLine([...origins][0]!, screenWidth() - 40) : several;
  return `${style.bold(count(reviews.length, 'skill'))} from ${from}: ${totals.join(', ')}`;
}

/** What is said, of how many skills, and as many of their names as fit in `width`. */
export function groupLine({ statement, members }: ReviewGroup, width: number): string {
  const { finding, weight, lead } = statement;
  const mark = finding?.level ?? (weight === 'grave' ? '!' : '-');
  const said = oneLine(`${mark} ${lead}`, width - 6);
  const total = ` (${members.length})`;
  const room = width - said.length - total.length - 2;
  const names = room > 8 ? oneLine(members.map(({ review }) => review.name).join(', '), room) : '';
  return `${colourOf(statement)(said)}${total}  ${style.dim(names)}`;
}

/** Only an act that the review showed is granted, so this list is never cut. */
export function grantedActs(reviews: readonly Review[]): string[] {
  const acts = reviews.flatMap(({ offered }) => offered.filter(isAct));
  const statements = capabilityStatements({ capabilities: capabilitiesOf(grantOf(acts, false)) });
  const heading = style.bold('Approving grants these acts, each to the skills that name it');
  return acts.length > 0 ? [heading, ...statements.map((statement) => statementView(statement))] : [];
}
