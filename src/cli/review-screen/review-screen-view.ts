import type { Review } from '../../install/review.ts';
import { oneLine } from '../../text/printable.ts';
import { wrap } from '../../text/wrap.ts';
import { rules } from '../../vet/rules.ts';
import type { ScreenSize } from '../terminal/screen.ts';
import { style } from '../terminal/style.ts';
import { groupLine, reviewsHeading } from '../views/many-reviews.ts';
import { placeLabel } from '../views/report-parts.ts';
import { reviewsIn, type ReviewList, type ReviewRow } from './review-list.ts';

export interface ReviewScreen extends ScreenSize {
  /** The skills that no confirmation can let in. */
  refused: readonly string[];
  /** The lines of one skill's whole review. */
  pageOf: (review: Review) => string[];
}

const detailLines = 2;
/** The heading, two rules, the details, the keys and the cursor's line. */
const otherLines = detailLines + 5;

export function bodyLength({ rows }: ReviewScreen): number {
  return Math.max(rows - otherLines, 3);
}

/** The groups, or the review that is being read. It never scrolls the terminal. */
export function reviewScreenView(list: ReviewList, screen: ReviewScreen): string {
  const width = screen.columns - 1;
  const { focused, focus, reading, dropped } = list;
  const isReading = reading !== undefined;
  const length = bodyLength(screen) + (isReading ? detailLines : 0);
  const lines = isReading
    ? screen.pageOf(focused.member!.review)
    : list.rows.map((row, index) => `${index === focus ? style.cyan('>') : ' '} ${rowView(list, row, width - 2)}`);
  const first = reading ?? Math.max(Math.min(focus - (length >> 1), lines.length - length), 0);
  const rule = (hidden: number, where: string, otherwise = '') =>
    style.dim((hidden > 0 ? `── ${hidden} more ${where} ` : otherwise).padEnd(width, '─'));
  const { refused } = screen;
  const heldBack = oneLine(`── ${refused.length} more held back: ${refused.join(', ')}`, width - 3);
  const details = wrap(oneLine(detailsOf(focused), detailLines * width - 20), width);
  const toggle = reviewsIn(focused).every((review) => dropped.has(review)) ? 'keep' : 'drop';
  const keys = isReading
    ? `↑↓ scroll · ← back · space ${toggle}`
    : `↑↓ move · → open · space ${toggle} · enter go on with ${list.kept.length} · esc cancel`;
  return [
    reviewsHeading(list.reviews),
    rule(first, 'above', refused.length > 0 && !isReading ? `${heldBack} ` : ''),
    ...lines.slice(first, first + length),
    rule(lines.length - first - length, 'below'),
    ...(isReading ? [] : Array.from({ length: detailLines }, (_none, index) => details[index] ?? '')),
    style.dim(keys),
  ].join('\n');
}

function rowView({ dropped }: ReviewList, row: ReviewRow, width: number): string {
  const reviews = reviewsIn(row);
  const kept = reviews.filter((review) => !dropped.has(review)).length;
  const box = kept === 0 ? '[ ]' : style.green(kept === reviews.length ? '[x]' : '[-]');
  if (!row.member) return `${box} ${groupLine(row.group, width - 4)}`;
  const name = oneLine(row.member.review.name, width >> 1);
  return `    ${box} ${name}  ${style.dim(oneLine(detailsOf(row), width - name.length - 10))}`;
}

function detailsOf({ group, member }: ReviewRow): string {
  const { finding, items } = (member ?? group).statement;
  if (finding && !member) {
    const only = group.members.length === 1 && group.members[0]!;
    return only ? `${only.review.name}: ${detailsOf({ group, member: only })}` : (rules[finding.rule]?.why ?? '');
  }
  const texts = items.map((item) => (finding ? `${placeLabel(item)} ${item.text}` : item.text));
  return texts.join(', ') || (member?.review.description ?? '');
}
