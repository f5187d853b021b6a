import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { policySchema } from '../../src/policy/schema.ts';
import { isBytes, type Route } from '../../src/protocol/route.ts';
import { routes } from '../../src/protocol/routes.ts';
import { listProblems, readShape } from '../../src/text/shape-problems.ts';

const wording = (schema, value) => listProblems(readShape(schema, value).problems ?? []);

test.each([
  [
    routes.createToken.body,
    { name: ' ', expiresInDays: 4000 },
    'name: must not be blank; expiresInDays: must be at most 3,650',
  ],
  [routes.createToken.body, { nmae: 'x' }, 'name: is required; "nmae" is not a known key (did you mean "name"?)'],
  [
    routes.changePassword.body,
    { current: 1, password: 'short' },
    'current: must be text; password: must have at least 10 characters',
  ],
  [routes.setProjectMember.body, { role: 'boss' }, 'role: must be one of viewer, operator'],
  [
    policySchema,
    { limits: { files: 0 }, allowedSources: 'x' },
    'allowedSources: must be a list; limits.files: must be more than 0',
  ],
])('a value that does not fit is explained in plain words: %#', (schema, value, words) => {
  expect(wording(schema, value)).toBe(words);
});

test("no route's input is refused in the validator's own words", () => {
  const inputs = Object.values<Route>(routes).flatMap(({ params, query, body }) => [
    params,
    query,
    isBytes(body) ? undefined : body,
  ]);
  for (const schema of [policySchema, ...inputs].filter((each) => each instanceof z.core.$ZodObject)) {
    const keys = Object.keys(schema._zod.def.shape);
    const values = fc.record(
      Object.fromEntries(keys.map((key) => [key, fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 1 }))])),
    );
    const inPlainWords = (value) => {
      expect(wording(schema, value)).not.toMatch(/Too (small|big)|Invalid|Unrecognized|received|\/\^/);
    };
    fc.assert(fc.property(values, inPlainWords), { numRuns: 10 });
  }
});
