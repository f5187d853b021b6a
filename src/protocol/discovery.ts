import * as z from 'zod/mini';
import { wholeNumber } from './fields.ts';
import { defineRoutes } from './route.ts';

const wellKnownIndex = { bytes: 'application/json' };

/** The directory in the formats that other tools read. They send no credential, so they need it to be public. */
export const discoveryRoutes = defineRoutes({
  searchAsSkillsSh: {
    method: 'GET',
    path: '/api/search',
    access: 'directory',
    summary: 'Search as the skills.sh API does',
    query: z.object({
      q: z._default(z.string().check(z.maxLength(200)), ''),
      limit: z._default(wholeNumber(1, 500), 20),
    }),
    response: z.object({
      query: z.string(),
      searchType: z.string(),
      count: z.int(),
      skills: z.array(
        z.object({ id: z.string(), name: z.string(), description: z.string(), source: z.string(), installs: z.int() }),
      ),
    }),
  },
  getWellKnownIndex: {
    method: 'GET',
    path: '/.well-known/agent-skills/index.json',
    access: 'directory',
    summary: 'List the whole directory as a well-known index',
    response: wellKnownIndex,
  },
  getSkillIndex: {
    method: 'GET',
    path: '/skills/:name/.well-known/agent-skills/index.json',
    access: 'directory',
    summary: 'List one skill as a well-known index',
    response: wellKnownIndex,
  },
});
