import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { runtimeIds } from '../agents/registry.ts';
import type { Context } from '../settings/context.ts';
import { readUserSettings } from '../settings/settings-file.ts';

const price = z.number().check(z.nonnegative());

const profileSchema = z.strictObject({
  runtime: z.enum(runtimeIds),
  binary: z.optional(z.string()),
  configDir: z.optional(z.string()),
  env: z.optional(z.record(z.string(), z.string())),
  args: z.optional(z.array(z.string())),
  model: z.optional(z.string()),
});

const settingsSchema = z.strictObject({
  maxConcurrentRuns: z._default(z.int().check(z.positive()), 2),
  defaultProfile: z.optional(z.string()),
  profiles: z._default(z.record(z.string(), profileSchema), {}),
  /** Paths outside its worktree that a run may write, and sockets that it may use. */
  open: z._default(z.array(z.string()), []),
  /** Lets the user's own runs start where they cannot be enclosed and could read a server's data. */
  allowUnenclosed: z._default(z.boolean(), false),
  /** US dollars for a million tokens, by model. */
  prices: z._default(
    z.record(z.string(), z.strictObject({ input: price, cachedInput: z.optional(price), output: price })),
    {},
  ),
});

export type RunSettings = z.output<typeof settingsSchema>;

/** The `runs` section of the user's settings. */
export function readRunSettings(context: Context): RunSettings {
  return readUserSettings(context, 'runs', settingsSchema);
}

/** A path in the settings. A relative one is never taken from the project, which could then choose the program. */
export function fromHome({ home }: Context, path: string): string {
  return resolve(home, path.replace(/^~(?=\/|$)/, '.'));
}
