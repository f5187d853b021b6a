import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../error.ts';
import type { Context } from '../settings/context.ts';

/** What every command of a runner works with. */
export interface LocalRunner {
  context: Context;
  server: { url: string; token: string };
  /** The file that holds those two. The built-in runner has none. */
  pairingFile?: string;
  /** Its own state. The runs themselves are kept with the machine's others. */
  folder: string;
  /** Where projects may be, unless the settings say. */
  defaultFolders: readonly string[];
  /** How even an enclosed run could reach the data of the server that started this runner. */
  exposure?: string;
}

export function scratchRoot({ folder }: LocalRunner): string {
  return join(folder, 'scratch');
}

/** Gives an action an empty folder. What a killed runner leaves is cleared at the next start. */
export async function withScratch<T>(runner: LocalRunner, action: (folder: string) => Promise<T>): Promise<T> {
  mkdirSync(scratchRoot(runner), { recursive: true });
  const folder = mkdtempSync(join(scratchRoot(runner), 'work-'));
  try {
    return await action(folder);
  } finally {
    // Hundreds of skills take a while to remove, and no answer depends on it.
    rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) =>
      runner.context.warn(messageOf(error)),
    );
  }
}
