import * as z from 'zod/mini';
import { capabilityKinds } from '../grant/capability.ts';
import { levels } from '../grant/level.ts';

export const verdictSchema = z.enum(['pass', 'consent', 'incomplete', 'block']);

export const capabilitySchema = z.object({
  kind: z.enum(capabilityKinds),
  value: z.string(),
  commands: z.optional(z.array(z.string())),
});

export const fileSchema = z.object({ path: z.string(), size: z.int(), sha256: z.string(), executable: z.boolean() });
export type FileEntry = z.output<typeof fileSchema>;

const place = { file: z.string(), line: z.int() };

/** A scan's report, as `src/vet/report.ts` describes it. */
export const reportSchema = z.object({
  digest: z.string(),
  verdict: verdictSchema,
  capabilities: z.array(z.extend(capabilitySchema, place)),
  findings: z.array(z.object({ rule: z.string(), level: z.enum(levels), ...place, message: z.string() })),
  files: z.array(
    z.extend(fileSchema, {
      type: z.string(),
      read: z.enum(['parsed', 'text', 'checked', 'unread']),
      reason: z.optional(z.string()),
      script: z.optional(z.object({ parsed: z.boolean(), dynamic: z.boolean(), acts: z.array(z.string()) })),
    }),
  ),
  allowedTools: z.optional(z.array(z.string())),
  restrictions: z.optional(z.array(z.string())),
  undeclaredTools: z.array(z.string()),
});
export type ScanReport = z.output<typeof reportSchema>;
