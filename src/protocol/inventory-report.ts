import * as z from 'zod/mini';
import { capabilityKinds } from '../grant/capability.ts';
import { stopClasses } from '../grant/decision/objection.ts';

/** A report must also fit the 1 MB of any request. A machine leaves out what does not, and says how much. */
export const reportLimits = {
  skills: 3000,
  copies: 200,
  capabilities: 200,
  certificates: 8,
  certificateLength: 20_000,
  text: 300,
  bytes: 1_000_000,
};

const text = z.string().check(z.maxLength(reportLimits.text));
const texts = (most: number) => z.array(text).check(z.maxLength(most));
const amount = z.int().check(z.nonnegative());

/** A `Signature`: who made it, with their public certificates. */
const signatureSchema = z.object({
  signer: z.optional(z.object({ name: text, id: text })),
  mismatch: z.optional(text),
  key: z.optional(text),
  chain: z.optional(
    z
      .array(z.base64().check(z.maxLength(reportLimits.certificateLength)))
      .check(z.maxLength(reportLimits.certificates)),
  ),
  keyless: z.optional(z.object({ subject: text, issuer: text, instance: z.optional(text) })),
  isTeams: z.optional(z.boolean()),
});

/** `PolicyFacts`, in a form that can leave the machine. */
const factsSchema = z.object({
  sourceNames: z.optional(texts(10)),
  upstreamNames: z.optional(texts(10)),
  /** Its name in its source, if it was renamed, or in its frontmatter, for a plugin's skill. */
  originalName: z.optional(text),
  /** What its own files state: an SPDX expression, or `other`. */
  licence: z.optional(text),
  /** Absent unless they were checked as these files were installed. */
  signatures: z.optional(z.array(signatureSchema).check(z.maxLength(4))),
  unpinned: z.optional(z.boolean()),
  linked: z.optional(z.boolean()),
  /** Set if no lock approves its files: its folder, from the project's or from `~`. */
  unapprovedAt: z.optional(text),
  /** A tool's and an act's are cut short where a command would begin. */
  capabilities: z
    .array(z.object({ kind: z.enum(capabilityKinds), value: text }))
    .check(z.maxLength(reportLimits.capabilities)),
  size: z.optional(z.object({ files: amount.check(z.lte(10_000)), largestBytes: amount, totalBytes: amount })),
  oversized: z.optional(z.boolean()),
});
export type ReportedFacts = z.output<typeof factsSchema>;

/** One version of a skill, wherever it is installed. */
export const skillVariantSchema = z.object({
  name: text.check(z.minLength(1)),
  source: z.nullable(text),
  /** A package's or the directory's version, else the tag or commit. */
  version: z.nullable(text),
  digest: z.nullable(text),
  /** That of its folder in the source, where the files were adapted. */
  sourceDigest: z.optional(text),
  facts: factsSchema,
});
export type SkillVariant = z.output<typeof skillVariantSchema>;

export const skillCopySchema = z.object({
  /** The name of the project's folder; `null` for a skill of the user's. */
  project: z.nullable(text),
  /** As `skillmoat list` gives it. */
  status: z.string().check(z.regex(/^[a-z-]{1,20}$/)),
  /** The day on which the guard last saw it activated. */
  lastUsed: z.nullable(z.iso.date()),
});
export type SkillCopy = z.output<typeof skillCopySchema>;

export const machineFactsSchema = z.object({
  platform: text,
  /** Of Skillmoat. */
  release: text,
  /** The ids of the agents that it has. `guard` is `blocked` where the hooks are registered but would not run. */
  agents: z
    .array(z.object({ id: text, guard: z.enum(['on', 'off', 'blocked', 'unsupported']) }))
    .check(z.maxLength(200)),
  stops: z.array(z.object({ class: z.enum(stopClasses), asked: amount, denied: amount })).check(z.maxLength(20)),
  /** Skills and projects that could not be read, or did not fit. */
  omitted: amount,
});
export type MachineFacts = z.output<typeof machineFactsSchema>;

/** All that a machine sends. */
export const inventoryReportSchema = z.extend(machineFactsSchema, {
  /** Random, and made on the machine. */
  machineId: z.uuid(),
  name: text.check(z.minLength(1)),
  skills: z
    .array(
      z.extend(skillVariantSchema, {
        copies: z.array(skillCopySchema).check(z.minLength(1), z.maxLength(reportLimits.copies)),
      }),
    )
    .check(z.maxLength(reportLimits.skills)),
});
export type InventoryReport = z.output<typeof inventoryReportSchema>;
