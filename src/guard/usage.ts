import { basename } from 'node:path';
import { adapterIds } from '../agents/registry.ts';
import { catalogReader } from '../catalog/catalog.ts';
import { readFolder } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { sortedUnique } from '../text/order.ts';
import { Pins } from '../trust/pins.ts';
import { guardState } from './folders.ts';
import { logPath, readEntries, type LogEntry } from './log.ts';
import { identify } from './skills/identify.ts';

export interface GuardLog {
  /** Oldest first. */
  entries: LogEntry[];
  /** Skills that Claude Code or Codex loads here, and that the guard has never seen activated. */
  neverUsed: string[];
}

export interface LogOptions {
  skill?: string;
  /** How many of the latest entries to give. */
  limit?: number;
}

/** @example (await guardLog(context, { skill: 'pdf' })).entries */
export async function guardLog(context: Context, { skill, limit = 50 }: LogOptions = {}): Promise<GuardLog> {
  const isMeant = (name: string) => skill === undefined || name === skill || basename(name) === skill;
  const entries = readEntries(logPath(context)).filter(({ skills }) => skill === undefined || skills.some(isMeant));
  const used = new Set(readFolder(guardState(context, 'used')).map(({ name }) => name));
  const pins = new Pins(context);
  const unused = [];
  const readCatalog = catalogReader(context);
  for (const agent of adapterIds) {
    for (const { path, name, origin } of (await readCatalog({ agent })).skills) {
      const known = identify(context, pins, path, name);
      if (origin !== 'system' && !used.has(known.id)) unused.push(known.name);
    }
  }
  return {
    entries: entries.slice(Math.max(entries.length - limit, 0)),
    neverUsed: sortedUnique(unused.filter(isMeant)),
  };
}
