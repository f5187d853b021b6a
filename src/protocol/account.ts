import * as z from 'zod/mini';
import { time, wholeNumber } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { provenanceQuery, upstreamClaim } from './provenance.ts';
import { fileSchema } from './report.ts';
import { defineRoutes } from './route.ts';
import { leftOut, skillArchive, upload, uploadErrors } from './upload.ts';

/** One version of a member's own skill. Versions count from 1. */
const accountSkillSchema = z.object({
  name: z.string(),
  version: z.int(),
  description: z.string(),
  digest: z.string(),
  /** The paths with an execute bit. A folder is unchanged if these and the digest are the same. */
  executables: z.array(z.string()),
  fileCount: z.int(),
  size: z.int(),
  createdAt: time,
  /** Where the client says that it was installed from. */
  upstream: z.optional(upstreamClaim),
});
export type AccountSkill = z.output<typeof accountSkillSchema>;

/** `archive` is the skill's tar.gz in base64. */
export const exportedSkillSchema = z.extend(accountSkillSchema, { archive: z.string() });
export type ExportedSkill = z.output<typeof exportedSkillSchema>;

/** The newest, unless one is named. */
const whichVersion = z.object({ version: z.optional(wholeNumber(1)) });

/** Each route works on the caller's own skills. None reaches another member's, even for an admin. */
export const accountRoutes = defineRoutes({
  listAccountSkills: {
    method: 'GET',
    path: '/api/v1/account/skills',
    access: 'member',
    summary: 'List the newest version of each of your skills, by name',
    query: pagingQuery,
    response: page(accountSkillSchema),
  },
  /**
   * `changed` is false, and no version is made, if the upload equals the newest. With `after`, it is `stale`
   * unless that is the newest version; 0 stands for none. A file that looks as if it holds a secret needs `secrets=allow`.
   */
  pushAccountSkill: {
    method: 'PUT',
    path: '/api/v1/account/skills/:name',
    access: 'member',
    summary: 'Upload a new version of one of your skills, as a tar.gz, a zip or a bare SKILL.md',
    query: z.object({
      after: z.optional(wholeNumber(0)),
      secrets: z.optional(z.enum(['allow'])),
      upstream: provenanceQuery.upstream,
    }),
    body: upload,
    response: z.extend(accountSkillSchema, { changed: z.boolean(), leftOut }),
    errors: [...uploadErrors, '409 account_full', '409 stale', '422 embedded_secret'],
  },
  getAccountSkill: {
    method: 'GET',
    path: '/api/v1/account/skills/:name',
    access: 'member',
    summary: 'Show one of your skills and list its files',
    query: whichVersion,
    response: z.extend(accountSkillSchema, { files: z.array(fileSchema) }),
  },
  listAccountVersions: {
    method: 'GET',
    path: '/api/v1/account/skills/:name/versions',
    access: 'member',
    summary: "List a skill's versions, newest first",
    query: pagingQuery,
    response: page(accountSkillSchema),
  },
  pullAccountSkill: {
    method: 'GET',
    path: '/api/v1/account/skills/:name/archive',
    access: 'member',
    summary: 'Download one of your skills',
    query: whichVersion,
    response: skillArchive,
  },
  deleteAccountSkill: {
    method: 'DELETE',
    path: '/api/v1/account/skills/:name',
    access: 'member',
    summary: 'Delete one of your skills with all its versions',
  },
  exportAccountSkills: {
    method: 'GET',
    path: '/api/v1/account/export',
    access: 'member',
    summary: 'Stream the newest version of all your skills, one a line',
    response: { lines: exportedSkillSchema },
  },
});
