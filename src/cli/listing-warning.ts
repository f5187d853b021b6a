import { adapters } from '../agents/registry.ts';
import { listingWith } from '../catalog/catalog.ts';
import { isExpected } from '../error.ts';
import type { Review } from '../install/review.ts';
import type { Context } from '../settings/context.ts';
import { manifestOf } from '../skill/bundle.ts';
import { count } from '../text/wording.ts';
import { displayName } from './views/labels.ts';

/** Warns of each agent whose list of skills these would take past its budget. */
export async function warnOfListing(context: Context, reviews: readonly Review[]): Promise<void> {
  for (const { id } of adapters) {
    const additions = reviews
      .filter(({ agents, changes }) => !changes && agents.includes(id))
      .map(({ name, bundle }) => ({ name, manifest: manifestOf(bundle) }));
    if (additions.length === 0) continue;
    // Settings that cannot be read are for `doctor` to report, and stop no install.
    const listing = await listingWith(context, id, additions).catch((error: unknown) =>
      isExpected(error) ? undefined : Promise.reject(error),
    );
    if (!listing?.budget || listing.added === 0 || listing.tokens <= listing.budget) continue;
    context.warn(
      `${displayName(id)}'s list of skills would take about ${count(listing.tokens, 'token')}, past its budget of ${count(listing.budget, 'token')}, so some of it would be cut; take fewer, or switch some off with \`skillmoat disable\``,
    );
  }
}
