import * as z from 'zod/mini';
import { runtimeIds } from '../agents/registry.ts';

export const mostPersonas = 200;

export const personaSummarySchema = z.object({
  /** Its folder in `.agents`, by which a run names it. */
  slug: z.string(),
  name: z.string(),
  role: z.nullable(z.string()),
  /** The agent that its `provider` means. */
  runtime: z.nullable(z.enum(runtimeIds)),
  model: z.nullable(z.string()),
  /** Attached to each of its runs. */
  skills: z.array(z.string()),
  /** Why it cannot run. `skill` is set where one of its skills is the cause. */
  errors: z.array(z.object({ message: z.string(), skill: z.optional(z.string()) })),
  warnings: z.array(z.string()),
});
export type PersonaSummary = z.output<typeof personaSummarySchema>;
