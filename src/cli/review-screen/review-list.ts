import type { Review } from '../../install/review.ts';
import { groupReviews, reviewStatements, type ReviewGroup } from '../../review/wording/review-statements.ts';
import { sentenceOf, type Item } from '../../review/wording/statements.ts';
import { mostInFull } from '../views/many-reviews.ts';

/** A group's heading or, with `member`, one of its skills. */
export interface ReviewRow {
  group: ReviewGroup;
  member?: ReviewGroup['members'][number];
}

/** The state of the screen on which a person goes through many reviews. */
export class ReviewList {
  readonly reviews: readonly Review[];
  readonly dropped = new Set<Review>();
  readonly #groups: ReviewGroup[];
  readonly #open = new Set<ReviewGroup>();
  focus = 0;
  /** Set while one skill's review is being read: its first line on the screen. */
  reading: number | undefined;

  /** A few skills have been shown in full already, so they are only listed. */
  constructor(reviews: readonly Review[]) {
    this.reviews = reviews;
    const statement = { lead: 'Every skill', weight: 'plain' as const, items: [] };
    const members = reviews.map((review) => ({ review, statement: { ...statement, items: worstOf(review) } }));
    const isFew = reviews.length <= mostInFull;
    this.#groups = [...(isFew ? [] : groupReviews(reviews)), { statement, members }];
    if (isFew) this.open();
  }

  get rows(): ReviewRow[] {
    return this.#groups.flatMap((group) => [
      { group },
      ...(this.#open.has(group) ? group.members.map((member) => ({ group, member })) : []),
    ]);
  }

  get focused(): ReviewRow {
    return this.rows[this.focus]!;
  }

  get kept(): Review[] {
    return this.reviews.filter((review) => !this.dropped.has(review));
  }

  move(by: number): void {
    this.focus = Math.max(Math.min(this.focus + by, this.rows.length - 1), 0);
  }

  /** From a group to its skills, and from a skill to its review. */
  open(): void {
    const { group, member } = this.focused;
    if (member) this.reading ??= 0;
    else {
      this.#open.add(group);
      this.focus++;
    }
  }

  close(): void {
    const { group } = this.focused;
    if (this.reading !== undefined) this.reading = undefined;
    else if (this.#open.delete(group)) this.focus = this.rows.findIndex((row) => row.group === group);
  }

  /** Drops what is in focus, or keeps it again if it is dropped already. */
  toggle(): void {
    const reviews = reviewsIn(this.focused);
    const drops = reviews.some((review) => !this.dropped.has(review));
    for (const review of reviews) this.dropped[drops ? 'add' : 'delete'](review);
  }
}

export function reviewsIn({ group, member }: ReviewRow): Review[] {
  return (member ? [member] : group.members).map(({ review }) => review);
}

function worstOf(review: Review): Item[] {
  const worst = reviewStatements(review).find(({ weight }) => weight === 'grave' || weight === 'notable');
  return worst ? [{ text: sentenceOf(worst) }] : [];
}
