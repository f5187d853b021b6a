import { basename } from 'node:path';
import { adapterIds } from '../agents/registry.ts';
import { catalogReader } from '../catalog/catalog.ts';
import { readFolder } from '../files/read.ts';
import { except } from '../grant/capability.ts';
import type { Remedy } from '../grant/decision/explain.ts';
import type { Context } from '../settings/context.ts';
import { sortedUnique } from '../text/order.ts';
import { Pins } from '../trust/pins.ts';
import { guardState } from './folders.ts';
import { grantSkill } from './grants/change.ts';
import { ungranted } from './grants/from-log.ts';
import { logPath, readEntries, type LogEntry } from './log.ts';
import { identify } from './skills/identify.ts';

export interface GuardLog {
  /** Oldest first. */
  entries: LogEntry[];
  /** Skills that a guarded agent loads here, and that the guard has never seen activated. */
  neverUsed: string[];
  /** What this project's questions asked for and is not granted: those that got a yes, and the others. */
  ungranted: { confirmed: Remedy[]; unconfirmed: Remedy[] };
  /** What `grant` has just given. */
  granted: Remedy[];
}

export interface LogOptions {
  skill?: string;
  /** How many of the latest entries to give. */
  limit?: number;
  /** Grants for good all that the user has said yes to in this project. */
  grant?: boolean;
}

/** @example (await guardLog(context, { skill: 'pdf' })).entries */
export async function guardLog(context: Context, { skill, limit = 50, grant }: LogOptions = {}): Promise<GuardLog> {
  const isMeant = (name: string) => skill === undefined || name === skill || basename(name) === skill;
  const entries = readEntries(logPath(context)).filter(({ skills }) => skill === undefined || skills.some(isMeant));
  const open = async (...events: LogEntry['event'][]) =>
    (
      await ungranted(
        context,
        entries.filter(({ event }) => events.includes(event)),
      )
    ).filter((each) => isMeant(each.skill));
  const granted = grant ? await open('confirmed') : [];
  for (const { folder, capabilities } of granted) await grantSkill(context, { skill: folder, capabilities });
  const confirmed = await open('confirmed');
  const unconfirmed = (await open('asked', 'denied')).flatMap((remedy) => {
    const capabilities = except(
      remedy.capabilities,
      confirmed.find(({ folder }) => folder === remedy.folder)?.capabilities ?? [],
    );
    return capabilities.length > 0 ? { ...remedy, capabilities } : [];
  });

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
    ungranted: { confirmed, unconfirmed },
    granted,
  };
}
