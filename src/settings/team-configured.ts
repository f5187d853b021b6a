import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from './context.ts';

export function credentialsPath(context: Context): string {
  return join(context.folders.config, 'credentials.json');
}

/** Whether a team server is named. Ask before importing the client, so that people without one never load it. */
export function hasTeam(context: Context): boolean {
  return Boolean(context.env.SKILLMOAT_URL?.trim()) || existsSync(credentialsPath(context));
}
