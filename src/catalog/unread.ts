import { basename } from 'node:path';
import { agentById } from '../agents/agents.ts';
import { readManifestText } from '../agents/candidates.ts';
import { findAdapter } from '../agents/registry.ts';
import type { Context } from '../settings/context.ts';
import { whyNotBridged } from './bridged.ts';
import { catalogReader, type CatalogOptions } from './catalog.ts';
import type { Catalog, CatalogSkill } from './model.ts';

/**
 * A catalog for a person to read. An agent's also excludes, as `unread`, the project's and the user's skills in the
 * shared folders where it does not look.
 */
export async function explainCatalog(context: Context, options: CatalogOptions = {}): Promise<Catalog> {
  const read = catalogReader(context);
  const catalog = await read(options);
  const { agent } = options;
  if (agent === undefined) return catalog;

  const listed = [...catalog.skills, ...catalog.excluded];
  const places = new Set(listed.map(({ realPath }) => realPath));
  const hasCopy = ({ path, origin }: CatalogSkill) =>
    listed.some(
      (own) =>
        own.origin === origin &&
        basename(own.path) === basename(path) &&
        readManifestText(own.path) === readManifestText(path),
    );
  const shared = await read({ switchesOf: [] });
  const unread = [...shared.skills, ...shared.excluded]
    .filter((skill) => skill.origin !== 'bundled' && skill.status !== 'rejected')
    .filter((skill) => !places.has(skill.realPath) && !hasCopy(skill))
    .map((skill): CatalogSkill => {
      return {
        ...skill,
        status: 'unread',
        reason: whyUnread(context, agent, skill),
        shadows: [],
        sameAsWinner: undefined,
      };
    });
  return { ...catalog, excluded: [...catalog.excluded, ...unread] };
}

function whyUnread(context: Context, agent: string, skill: CatalogSkill): string {
  const fact = `${agentById(agent)?.name ?? agent} does not read that folder`;
  const unbridged = findAdapter(agent)?.takesBridge && whyNotBridged(context, skill);
  return unbridged ? `${fact}, and ${unbridged}` : fact;
}
