import { setImmediate as otherWork } from 'node:timers/promises';
import { directoryRoutes } from '../../protocol/directory.ts';
import type { discoveryRoutes } from '../../protocol/discovery.ts';
import { notFound } from '../../protocol/errors.ts';
import { pages } from '../../protocol/pages.ts';
import { pathOf } from '../../protocol/route.ts';
import { createWellKnownIndex, wellKnownSchema, type WellKnownEntry } from '../../skill/well-known-index.ts';
import type { Queries } from '../database/database.ts';
import type { Services, Feature } from '../feature.ts';
import { listedSkills } from './listings.ts';
import type { Search } from './search/search.ts';

export function discoveryHandlers({ db, url }: Services, search: Search): Feature<typeof discoveryRoutes>['handlers'] {
  return {
    async searchAsSkillsSh({ query: { q, limit } }) {
      const skills = (await search.find(q, { limit })).items.map(({ name, description, installs }) => ({
        id: `${new URL(url).host}/${name}`,
        name,
        description,
        // A source of this one skill: the `skills` CLI downloads all that an index lists before it chooses.
        source: url + pages.skill(name),
        installs,
      }));
      return { query: q, searchType: 'prefix', count: skills.length, skills };
    },

    getWellKnownIndex: async () => wholeIndex(db),

    async getSkillIndex({ params }) {
      // `skills find` prints SOURCE@NAME, and people paste that.
      const name = params.name.split('@')[0]!;
      const row = await entries(db).where('skills.name', '=', name).executeTakeFirst();
      if (!row) throw notFound('such skill in the directory');
      return JSON.stringify(createWellKnownIndex([toEntry(row)]));
    },
  };
}

async function* wholeIndex(db: Queries): AsyncGenerator<string> {
  yield `{"$schema":"${wellKnownSchema}","skills":[`;
  for (let after = ''; ; await otherWork()) {
    // PostgreSQL carries no `>` across a join, and would read the versions from their start for each batch.
    const rest = entries(db).where('skills.name', '>', after).where('v.name', '>', after);
    const rows = await rest.orderBy('skills.name').limit(500).execute();
    if (rows.length === 0) break;
    yield (after && ',') + JSON.stringify(rows.map(toEntry)).slice(1, -1);
    after = rows.at(-1)!.name;
  }
  yield ']}';
}

function entries(db: Queries) {
  return listedSkills(db).select(['v.name', 'v.version', 'v.description', 'v.archiveDigest']);
}

function toEntry(row: { name: string; version: number; description: string; archiveDigest: string }): WellKnownEntry {
  const { name, version, description, archiveDigest: digest } = row;
  return {
    name,
    type: 'archive',
    description,
    url: pathOf(directoryRoutes.downloadSkill, { params: { name, version } }),
    digest,
  };
}
