import * as z from 'zod/mini';
import { runtimeIds } from '../../agents/registry.ts';
import { time } from '../fields.ts';
import { mostPersonas, personaSummarySchema } from '../personas.ts';
import { fileSchema, reportSchema } from '../report.ts';

export const previewMinutes = 15;

/** A hit in the public directory. Its texts are the directory's, unchecked. */
export const searchHitSchema = z.object({
  name: z.string(),
  source: z.string(),
  installs: z.number(),
  url: z.string(),
});

export const previewSchema = z.object({
  id: z.string(),
  expiresAt: time,
  /** `owner/repo`, or the URL of a repository on another host. */
  source: z.string(),
  name: z.string(),
  /** The skill's folder in the repository. */
  path: z.string(),
  commit: z.string(),
  digest: z.string(),
  description: z.string(),
  /** What the skill says of itself. An older runner does not send it. */
  release: z.optional(z.object({ version: z.optional(z.string()), license: z.optional(z.string()) })),
  allowedTools: z.nullable(z.array(z.string())),
  /** `content` is `null` for a file that is not text, or did not fit; `previewFile` gives any. */
  files: z.array(z.extend(fileSchema, { content: z.nullable(z.string()) })),
  /** Neither followed nor copied. */
  links: z.array(z.string()),
  report: reportSchema,
  /** The skills that it needs. Those that are not installed yet come with it, under the same `accept` and `force`. */
  dependencies: z.optional(z.array(z.object({ name: z.string(), report: reportSchema }))),
  /** What cannot be made to work. */
  unmet: z.optional(z.array(z.string())),
});
export type Preview = z.output<typeof previewSchema>;

/** What an install or removal came to. */
export const skillChangeSchema = z.object({
  action: z.enum(['installed', 'updated', 'removed', 'unchanged']),
  name: z.string(),
  /** `null` for a removal. */
  commit: z.nullable(z.string()),
  digest: z.nullable(z.string()),
  /** `null` for a profile, and when nothing changed. */
  pullRequest: z.nullable(z.object({ url: z.url({ protocol: /^https?$/ }), number: z.int(), branch: z.string() })),
});
export type SkillChange = z.output<typeof skillChangeSchema>;

/** Where a skill came from: its lock entry, or else the content of its `.skillmoat.json`, beside that file's `version`. */
export const provenanceSchema = z.object({
  source: z.string(),
  /** As in the lock. Absent from the file, which is written for git repositories only. */
  sourceType: z.optional(z.string()),
  /** The branch, tag or commit that was asked for. An update inspects `SOURCE#REF`. */
  ref: z.optional(z.string()),
  /** Its name in the source. */
  skill: z.string(),
  commit: z.optional(z.string()),
  digest: z.optional(z.string()),
  installedAt: z.optional(time),
});
export type Provenance = z.output<typeof provenanceSchema>;

export const installedSkillSchema = z.object({
  name: z.string(),
  description: z.string(),
  group: z.enum(['project', 'profile', 'plugin']),
  /** The profile that has it, unless it is the project's. */
  profile: z.nullable(z.string()),
  /** The skill's folder, from the repository's root or the profile's folder. */
  path: z.string(),
  /** The agent whose folder it is in. A run of either can use it. */
  runtime: z.enum(runtimeIds),
  /** In `.agents/skills/<slug>` on the default branch, and true to the upload contract: it shadows an account skill. */
  repositorySkill: z.boolean(),
  /** Why it is broken, or is no repository skill although it lies in their folder. */
  problem: z.nullable(z.string()),
  /** False if it cannot be read, or policy lists it under `notRunnable`. */
  runnable: z.boolean(),
  digest: z.nullable(z.string()),
  provenance: z.nullable(provenanceSchema),
  argumentHint: z.nullable(z.string()),
  /** What a run may be asked to approve. */
  scripts: z.array(z.string()),
  /** The skills that the project's lock says it needs, directly or not. An older runner does not send it. */
  needs: z.optional(z.array(z.string())),
});
export type InstalledSkill = z.output<typeof installedSkillSchema>;

export const mostProposals = 50;

/** An open pull request that installs, updates or removes a skill. */
export const openProposalSchema = z.object({
  branch: z.string().check(z.maxLength(300)),
  url: z.url({ protocol: /^https?$/ }).check(z.maxLength(2000)),
});
export type OpenProposal = z.output<typeof openProposalSchema>;

/** `commit` is that of `origin/<base>`. */
export const inventorySchema = z.object({
  proposals: z.optional(z.array(openProposalSchema).check(z.maxLength(mostProposals))),
  commit: z.string(),
  skills: z.array(installedSkillSchema),
  personas: z.optional(z.array(personaSummarySchema).check(z.maxLength(mostPersonas))),
});
export type Inventory = z.output<typeof inventorySchema>;
