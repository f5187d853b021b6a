import { isAct } from '../../grant/capability.ts';
import { capabilitiesOf, grantOf } from '../../grant/grant.ts';
import { rankOf } from '../../grant/level.ts';
import type { Review } from '../../install/review.ts';
import { groupReviews, type ReviewGroup } from '../../review/wording/review-statements.ts';
import { capabilityStatements } from '../../review/wording/statements.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth } from '../terminal/table.ts';
import { originLabel } from './labels.ts';
import { needsOfMany, unmetOfMany } from './needs.ts';
import { shownPatchView } from './patch.ts';
import { colourOf, levelLabel, linesOf, statementView } from './report-parts.ts';
import { reviewView, type ReviewSetting } from './review.ts';

/** Up to this many skills get a full review each. More are grouped by what is said of them. */
export const mostInFull = 3;

const mostGroupLines = 16;

export function reviewsView(reviews: readonly Review[], setting: ReviewSetting = {}): string {
  if (reviews.length <= mostInFull) return `${reviews.map((review) => reviewView(review, setting)).join('\n\n')}\n`;
  const groups = groupsView(groupReviews(reviews));
  const acts = setting.grantsActs ? grantedActs(reviews) : [];
  const more = reviews.some(({ changes }) => changes) ? 'diff NAME' : 'inspect SOURCE --skill NAME';
  return [
    ...unmetOfMany(reviews),
    reviewsHeading(reviews),
    ...groups,
    ...needsOfMany(reviews),
    style.dim(`  \`skillmoat ${more}\` shows one in full.`),
    ...reviews.flatMap(({ name, patch }) => (patch ? shownPatchView(name, patch) : [])),
    ...acts,
    '',
  ].join('\n');
}

/** A line for each of the gravest groups. The rest are only counted, so that all fits one screen. */
function groupsView(groups: readonly ReviewGroup[]): string[] {
  const own =
    groups.length > mostGroupLines
      ? groups.filter(({ statement }, index) => statement.finding || index < mostGroupLines - 4)
      : groups;
  const rest = groups.slice(own.length).map(({ statement, members }) => `${statement.lead} (${members.length})`);
  return [
    ...own.map((group) => groupLine(group, screenWidth() - 3)),
    ...(rest.length > 0 ? linesOf(`Also: ${rest.join(' · ')}`, 2) : []),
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
  const from = origins.size === 1 ? oneLine([...origins][0]!, screenWidth() - 40) : count(origins.size, 'source');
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
