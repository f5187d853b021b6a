import type { Review } from '../../install/review.ts';
import { count, listSome } from '../../text/wording.ts';
import { tell } from '../terminal/output.ts';
import { rowsMovedBy, showScreen } from '../terminal/screen.ts';
import { grantedActs, reviewsHeading } from '../views/many-reviews.ts';
import { reviewView, type ReviewSetting } from '../views/review.ts';
import { linesAtFault } from './lines-at-fault.ts';
import { ReviewList } from './review-list.ts';
import { bodyLength, reviewScreenView, type ReviewScreen } from './review-screen-view.ts';

/** Shows several reviews on one screen, where the person can read and drop any. Resolves to those that are kept. */
export async function goThrough(reviews: readonly Review[], setting: ReviewSetting): Promise<Review[]> {
  const list = new ReviewList(reviews);
  const pages = new Map<Review, string[]>();
  const pageOf = (review: Review) => {
    if (!pages.has(review)) pages.set(review, [...reviewView(review, setting).split('\n'), ...linesAtFault(review)]);
    return pages.get(review)!;
  };
  const shown = { refused: setting.refused ?? [], pageOf };
  await showScreen({
    view: (size) => reviewScreenView(list, { ...size, ...shown }),
    press: (size, { name = '' }) => press(list, { ...size, ...shown }, name),
    summary: () => resultOf(list),
    validate() {
      if (list.reading === undefined) return undefined;
      list.close();
      return 'on a review, Enter only leads back to the list';
    },
  });
  for (const line of grantedActs(list.kept)) tell(line);
  return list.kept;
}

function press(list: ReviewList, screen: ReviewScreen, key: string): void {
  const page = bodyLength(screen);
  const by = rowsMovedBy(key, page);
  if (key === 'right') list.open();
  else if (key === 'left') list.close();
  else if (key === 'space') list.toggle();
  else if (by && list.reading === undefined) list.move(by);
  else if (by) {
    const last = screen.pageOf(list.focused.member!.review).length - page;
    list.reading = Math.max(Math.min(list.reading! + by, last), 0);
  }
}

function resultOf({ reviews, dropped }: ReviewList): string {
  const names = Array.from(dropped, ({ name }) => name);
  return `${reviewsHeading(reviews)}${names.length > 0 ? `\nDropped ${count(names.length, 'skill')}: ${listSome(names, 5)}` : ''}`;
}
