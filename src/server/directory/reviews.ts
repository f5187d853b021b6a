import { notFound } from '../../protocol/errors.ts';
import type { popularityRoutes } from '../../protocol/popularity.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { requireAdmin } from '../http/access.ts';
import { requireVersion } from './versions.ts';

type ReviewRoutes = Pick<typeof popularityRoutes, 'listReviews' | 'writeReview' | 'deleteReview'>;

export function reviewHandlers({ db }: Services): Feature<ReviewRoutes>['handlers'] {
  return {
    async listReviews({ caller, params, query }) {
      const { name } = await requireVersion(db, caller, params);
      const reviews = reviewsOf(db, name)
        .innerJoin('users', 'users.id', 'review.userId')
        .select(['userId', 'users.name', 'rating', 'text', 'review.updatedAt']);
      const newestFirst = { by: { 'review.updatedAt': 'text', userId: 'text' }, descending: true } as const;
      return readPage(reviews, query, newestFirst, ({ userId, name, ...review }) => ({
        author: { id: userId, name },
        ...review,
      }));
    },

    writeReview: ({ caller, actor, params, body }) =>
      db.transaction().execute(async (tx) => {
        const { name } = await requireVersion(tx, caller, params);
        const review = { ...body, updatedAt: now() };
        await tx
          .insertInto('skillReviews')
          .values({ name, userId: caller.id, ...review })
          .onConflict((conflict) => conflict.columns(['name', 'userId']).doUpdateSet(review))
          .execute();
        await recordAudit(tx, actor, { action: 'review.write', target: name, details: { rating: body.rating } });
        return { author: { id: caller.id, name: caller.name }, ...review };
      }),

    deleteReview: ({ caller, actor, params: { name, userId } }) =>
      db.transaction().execute(async (tx) => {
        const review = tx.deleteFrom('skillReviews').where('name', '=', name).where('userId', '=', userId);
        if (!(await review.returning('name').executeTakeFirst())) throw notFound('such review');
        if (userId !== caller.id) requireAdmin(caller, "delete another member's review");
        await recordAudit(tx, actor, { action: 'review.delete', target: name, details: { author: userId } });
      }),
  };
}

/** Those of the skill that has the name now, and none of a rejected one that had it before. */
export function reviewsOf(db: Queries, name: string) {
  return db
    .selectFrom('skillReviews as review')
    .innerJoin('skills', 'skills.name', 'review.name')
    .where('review.name', '=', name)
    .where((is) => is.or([is('claimedAt', 'is', null), is('review.updatedAt', '>=', is.ref('claimedAt'))]));
}
