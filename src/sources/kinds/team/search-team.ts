import { connect, inPassing } from '../../../protocol/connect.ts';
import { pages } from '../../../protocol/pages.ts';
import type { Context } from '../../../settings/context.ts';
import { currentServer } from '../../../settings/team-credentials.ts';
import { isSlug } from '../../../skill/names.ts';
import type { Listing } from '../../directory/listing.ts';

/** The team's approved skills that match, best first. With no words, all of them by installs. */
export async function searchTeam(context: Context, query: string, limit: number): Promise<Listing[]> {
  const server = currentServer(context);
  context.progress("Searching your team's directory");
  const { items } = await connect(context, inPassing, server).searchSkills({
    query: { q: query, limit: Math.min(limit, 500) },
  });
  return items
    .filter(({ name }) => isSlug(name))
    .map(({ name, installs }) => ({ name, source: `team:${name}`, installs, url: server.url + pages.skill(name) }));
}
