import * as z from 'zod/mini';
import { personSchema, time, typedText } from './fields.ts';
import { defineRoutes } from './route.ts';

const mostSkillsInSet = 500;
export const groupName = typedText(200);

const setName = z
  .string()
  .check(
    z.maxLength(64),
    z.regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'expected lower-case letters and digits, with single hyphens'),
  );
const listOf = (item: z.ZodMiniString<string>, most: number) => z._default(z.array(item).check(z.maxLength(most)), []);

const setTermsSchema = z.strictObject({
  description: z._default(z.string().check(z.trim(), z.maxLength(500)), ''),
  /** Those whom a required set is for get it. An optional one is theirs once they choose it. */
  required: z.boolean(),
  /** Names in the directory. Each is installed at its current version. */
  skills: z.array(typedText(64)).check(z.minLength(1), z.maxLength(mostSkillsInSet)),
  /** It is for everyone, or else for the members of any of these groups and projects. */
  everyone: z._default(z.boolean(), false),
  groups: listOf(groupName, 100),
  projectIds: listOf(typedText(100), 100),
});
export type SetTerms = z.output<typeof setTermsSchema>;

/** `version` is the current approved one, or `null` while there is none. `needs` are that version's. */
const setSkillSchema = z.object({ name: z.string(), version: z.nullable(z.int()), needs: z.array(z.string()) });
export type SetSkill = z.output<typeof setSkillSchema>;

const setSchema = z.object({
  name: z.string(),
  description: z.string(),
  required: z.boolean(),
  skills: z.array(setSkillSchema),
  /** The other skills that come with those, however indirectly they are needed. */
  needed: z.array(setSkillSchema),
  everyone: z.boolean(),
  groups: z.array(z.string()),
  projects: z.array(z.object({ id: z.string(), name: z.string() })),
  updatedAt: time,
  /** Whether it is for the caller, and whether `provision` therefore installs it for them. */
  isOffered: z.boolean(),
  isTaken: z.boolean(),
});
export type SkillSet = z.output<typeof setSchema>;

const groupSchema = z.object({
  name: z.string(),
  /** `sso` members are replaced at each of their sign-ins, and no admin's edit changes them. */
  members: z.array(z.extend(personSchema, { via: z.enum(['admin', 'sso']) })),
});
export type Group = z.output<typeof groupSchema>;

export const setRoutes = defineRoutes({
  listSets: {
    method: 'GET',
    path: '/api/v1/sets',
    access: 'member',
    summary: 'List the sets of skills that are for you; an admin gets all',
    response: z.object({ items: z.array(setSchema) }),
  },
  createSet: {
    method: 'POST',
    path: '/api/v1/sets',
    access: 'admin',
    summary: 'Define a set of skills',
    body: z.extend(setTermsSchema, { name: setName }),
    response: setSchema,
    errors: ['404 not_found', '409 name_taken', '409 not_approved', '409 too_many'],
  },
  updateSet: {
    method: 'PUT',
    path: '/api/v1/sets/:name',
    access: 'admin',
    summary: "Replace a set's terms; with the `updatedAt` that was read, only if nobody has since",
    body: z.extend(setTermsSchema, { updatedAt: z.optional(time) }),
    response: setSchema,
    errors: ['409 not_approved', '409 stale'],
  },
  deleteSet: { method: 'DELETE', path: '/api/v1/sets/:name', access: 'admin', summary: 'Delete a set' },
  chooseSet: {
    method: 'PUT',
    path: '/api/v1/sets/:name/choice',
    access: 'member',
    summary: 'Take or leave an optional set, on all your machines',
    body: z.strictObject({ taken: z.boolean() }),
    errors: ['409 set_required'],
  },
  listGroups: {
    method: 'GET',
    path: '/api/v1/groups',
    access: 'admin',
    summary: 'List the groups with their members',
    response: z.object({ items: z.array(groupSchema) }),
  },
  addToGroup: {
    method: 'POST',
    path: '/api/v1/groups/members',
    access: 'admin',
    summary: 'Put a member in a group, which exists while it has any',
    body: z.strictObject({ group: groupName, userId: typedText(100) }),
    errors: ['404 not_found'],
  },
  removeFromGroup: {
    method: 'DELETE',
    path: '/api/v1/groups/members',
    access: 'admin',
    summary: 'Take out a member whom an admin put in a group',
    query: z.object({ group: groupName, userId: typedText(100) }),
    errors: ['404 not_found'],
  },
});
