import * as z from 'zod/mini';
import { personSchema, typedText, time, wholeNumber } from './fields.ts';
import { licenceFiles } from './licence-files.ts';
import { page, paging, pagingQuery } from './paging.ts';
import { provenanceQuery, upstreamClaim } from './provenance.ts';
import { capabilitySchema, reportSchema, verdictSchema } from './report.ts';
import { defineRoutes } from './route.ts';
import { leftOut, skillArchive, upload, uploadErrors, workerErrors } from './upload.ts';

/** A version is `pending` until an admin approves or rejects it, or its author withdraws it. An approved one can be revoked, for good. */
export const versionStatus = z.enum(['pending', 'approved', 'rejected', 'withdrawn', 'revoked']);
export type VersionStatus = z.output<typeof versionStatus>;

/** One submission and its scan. Versions count from 1. */
const versionSchema = z.object({
  name: z.string(),
  version: z.int(),
  description: z.string(),
  digest: z.string(),
  status: versionStatus,
  verdict: verdictSchema,
  /** How many findings there are of each level. */
  findings: z.object({ notice: z.int(), consent: z.int(), incomplete: z.int(), block: z.int() }),
  /** Its files, description and report have been deleted. */
  purged: z.boolean(),
  fileCount: z.int(),
  size: z.int(),
  submittedBy: personSchema,
  submittedAt: time,
  decision: z.nullable(z.object({ by: personSchema, at: time, reason: z.nullable(z.string()) })),
});
export type SkillVersion = z.output<typeof versionSchema>;

/** A skill at its current version, which is the newest approved one that is not blocked. */
export const listingSchema = z.object({
  name: z.string(),
  description: z.string(),
  version: z.int(),
  digest: z.string(),
  verdict: verdictSchema,
  owner: personSchema,
  installs: z.int(),
  updatedAt: time,
});
export type TeamListing = z.output<typeof listingSchema>;

const skillPageSchema = z.extend(versionSchema, {
  owner: personSchema,
  installs: z.int(),
  /** The newest approved version, a blocked one only if all are; `null` if there is none, and then nothing can be installed. */
  currentVersion: z.nullable(z.int()),
  /** What `currentVersion` becomes if this version, being pending, is approved, or, being approved, is revoked. */
  currentAfter: z.nullable(z.int()),
  /** The other versions that have this digest, newest first. */
  sameFiles: z.array(versionSchema),
  /** The last few other versions that were revoked, and that no newer current version replaces. */
  revokedSince: z.array(versionSchema),
  /** Where its submitter says that it was copied from. Only members are told. */
  upstream: z.nullable(upstreamClaim),
  /** The same for the current version. */
  currentUpstream: z.nullable(upstreamClaim),
  /** The licence files above the skill in its source, which are not among its own files. They are untrusted text. */
  licenceFiles,
  /** The skills of this directory that are installed with it. One with no current version cannot be. */
  needs: z.array(z.object({ name: z.string(), currentVersion: z.nullable(z.int()) })),
  /** What to say above all else if the version shown is blocked by the scan, revoked, rejected or not yet reviewed. */
  warning: z.nullable(z.string()),
  /** The text of SKILL.md. It is untrusted. */
  manifest: z.string(),
  report: reportSchema,
  /** Why the team's policy will refuse to install it. */
  forbidden: z.array(z.string()),
  rating: z.object({ average: z.nullable(z.number()), count: z.int() }),
});
export type SkillPage = z.output<typeof skillPageSchema>;

const diffSchema = z.object({
  from: z.nullable(z.int()),
  fromStatus: z.nullable(versionStatus),
  to: z.int(),
  capabilities: z.object({ added: z.array(capabilitySchema), removed: z.array(capabilitySchema) }),
  /** The restrictions that it no longer has, such as `disallowed-tools: Write`. */
  lifted: z.array(z.string()),
  files: z.array(
    z.object({
      path: z.string(),
      change: z.enum(['added', 'removed', 'modified', 'mode']),
      /** A unified diff; `null` for a file that is binary or too large, or whose text did not change. */
      patch: z.nullable(z.string()),
    }),
  ),
});
export type VersionDiff = z.output<typeof diffSchema>;

const revocationSchema = z.object({
  name: z.string(),
  version: z.int(),
  digest: z.string(),
  reason: z.string(),
  revokedAt: time,
  /** For a copy that was completed from its source: `upstream.digest` and `upstream.brought`, by which a plugin's skill is known. */
  original: z.optional(z.object({ digest: z.string(), brought: z.array(z.string()) })),
  /** This and `receipt` are absent from a server of release 0.1.0. */
  purged: z.optional(z.boolean()),
  /** The server's signature on the rest, by which it knows its own revocation again after a restore. */
  receipt: z.optional(z.string()),
});
export type TeamRevocation = z.output<typeof revocationSchema>;

/** What a machine files a revocation under: its digest, and `DIGEST+HASH,HASH` for its original. */
export function revokedKeys({ digest, original }: TeamRevocation): string[] {
  return original ? [digest, `${original.digest}+${original.brought.join(',')}`] : [digest];
}

/** So many fit one request. */
export const mostHandedBack = 200;

const oneVersion = z.object({ name: z.string(), version: wholeNumber(1) });
const reason = typedText(1000);
const alsoClosed = z.optional(z.array(z.int()));

/**
 * Search, the leaderboard and the well-known index hold the skills that have an approved version whose verdict is not
 * `block`. Members can open any version; where the directory is public, others can open approved ones, and get
 * `revoked` for what is in a revoked one.
 */
export const directoryRoutes = defineRoutes({
  /** The best matches of name and description first, at most 600. No `q` lists all, by installs. */
  searchSkills: {
    method: 'GET',
    path: '/api/v1/directory/skills',
    access: 'directory',
    summary: 'Search the directory',
    query: z.object({ ...paging, q: z._default(z.string().check(z.maxLength(200)), '') }),
    response: z.extend(page(listingSchema), { total: z.int() }),
  },
  /** Without `version` it shows the current one, or else the newest. */
  getSkill: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name',
    access: 'directory',
    summary: 'Show one version of a skill with its SKILL.md and report',
    query: z.object({ version: z.optional(wholeNumber(1)) }),
    response: skillPageSchema,
    errors: ['410 revoked', ...workerErrors],
  },
  listSkillVersions: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions',
    access: 'directory',
    summary: "List a skill's versions, newest first",
    query: pagingQuery,
    response: page(versionSchema),
  },
  /**
   * It answers when the scan is done. `changed` is false if the upload equals the newest version and that is pending
   * or approved. `name_taken` unless the caller owns the name or is an admin; `revoked` for
   * content that was revoked; `embedded_secret` for a credential that the team's policy does not waive.
   * The same files with another source or other needs are a new version. A `dependency` replaces no skill that came
   * from elsewhere: `other_source`. `policy_refused` for an `upstream` that the team's policy does not let skills be copied from.
   * A `.skillmoat.json` at the archive's root may hold `licenceFiles`, which are kept beside the version.
   */
  submitSkill: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions',
    access: 'member',
    summary: 'Submit a version for review, as a tar.gz, a zip or a bare SKILL.md',
    query: z.object(provenanceQuery),
    body: upload,
    response: z.extend(versionSchema, {
      changed: z.boolean(),
      upstream: z.nullable(upstreamClaim),
      leftOut,
      report: reportSchema,
      url: z.string(),
    }),
    errors: [
      ...uploadErrors,
      '403 name_taken',
      '409 other_source',
      '409 policy_refused',
      '409 revoked',
      '409 too_many',
      '422 embedded_secret',
    ],
  },
  /** An admin and the submitter can also download one that is pending or rejected. */
  downloadSkill: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions/:version/archive',
    access: 'directory',
    summary: 'Download an approved version',
    params: oneVersion,
    response: skillArchive,
    errors: ['409 not_approved', '410 revoked', '410 purged'],
  },
  getSkillFile: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions/:version/file',
    access: 'directory',
    summary: 'Download one file of a version',
    params: oneVersion,
    query: z.object({ path: z.string() }),
    response: { bytes: 'application/octet-stream' },
    errors: ['410 revoked', '410 purged', ...workerErrors],
  },
  /** `from` defaults to the last approved version before this one, or else the last revoked. If there is none, every file is `added`. */
  diffSkill: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions/:version/diff',
    access: 'directory',
    summary: 'Show what a version changes',
    params: oneVersion,
    query: z.object({ from: z.optional(wholeNumber(1)) }),
    response: diffSchema,
    errors: ['410 revoked', '410 purged', ...workerErrors],
  },
  /** `status: 'pending'` gives the review queue, and `submittedBy`, a member's id, their submissions. */
  listScans: {
    method: 'GET',
    path: '/api/v1/directory/audits',
    access: 'directory',
    summary: 'List the scan result of every version, newest first',
    query: z.object({
      ...paging,
      status: z.optional(versionStatus),
      verdict: z.optional(verdictSchema),
      submittedBy: z.optional(z.string()),
    }),
    response: page(versionSchema),
  },
  /** A verdict of `incomplete` or `block` needs `force`. */
  approveSkill: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions/:version/approve',
    access: 'admin',
    summary: 'Approve a pending version',
    params: oneVersion,
    body: z.strictObject({ reason: z.optional(reason), force: z.optional(z.boolean()) }),
    response: versionSchema,
    errors: ['409 wrong_status', '409 needs_force', '409 policy_refused', '422 embedded_secret', ...workerErrors],
  },
  rejectSkill: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions/:version/reject',
    access: 'admin',
    summary: 'Reject a pending version',
    params: oneVersion,
    body: z.strictObject({ reason }),
    response: versionSchema,
    errors: ['409 wrong_status'],
  },
  /**
   * Versions with the same digest go with it: approved ones are revoked, and pending ones rejected. The answer lists them as
   * `alsoClosed`. If the request has that list too, nothing is changed unless the two agree.
   */
  revokeSkill: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions/:version/revoke',
    access: 'admin',
    summary: 'Revoke an approved version, and with it every copy of its digest',
    params: oneVersion,
    body: z.strictObject({ reason, alsoClosed }),
    response: z.extend(versionSchema, { alsoClosed }),
    errors: ['409 wrong_status', '409 stale'],
  },
  withdrawSkill: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions/:version/withdraw',
    access: 'member',
    summary: 'Withdraw a pending version that you submitted, and delete its files',
    params: oneVersion,
    response: versionSchema,
    errors: ['403 not_author', '409 wrong_status'],
  },
  /** Every version with the same digest goes too. An approved one is revoked, and a pending one rejected. */
  purgeSkill: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions/:version/purge',
    access: 'admin',
    summary: "Delete a version's files, description and report for good",
    params: oneVersion,
    body: z.strictObject({ reason }),
    response: versionSchema,
  },
  /** `issuer` names the server whatever its address. It is not paged: a client adds these to the ones that it has heard of, and drops none. */
  listRevocations: {
    method: 'GET',
    path: '/api/v1/directory/revocations',
    access: 'directory',
    summary: 'List every revoked digest',
    response: z.object({ issuer: z.optional(z.string()), items: z.array(revocationSchema) }),
  },
  /** An item without this server's own receipt is passed over. */
  reinstateRevocations: {
    method: 'POST',
    path: '/api/v1/directory/revocations',
    access: 'member',
    summary: 'Hand back revocations that the server has lost in a restore',
    body: z.strictObject({ items: z.array(revocationSchema).check(z.maxLength(mostHandedBack)) }),
    response: z.object({ reinstated: z.int() }),
  },
});
