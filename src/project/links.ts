import { readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statOf } from '../files/read.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import type { Replacement } from '../files/write-atomically.ts';
import type { Scope } from './scope.ts';

/** An author's folder that `add --link` serves live. It is in no lock: only this machine knows of it. */
export interface LinkedSkill {
  /** With links resolved. */
  folder: string;
  /** The links to it. A folder that an agent reads itself may need none. */
  paths: string[];
}

/** A scope's linked skills by name, each with those of its links that still stand. */
export function readLinks(scope: Scope): Map<string, LinkedSkill> {
  const stored = scope.isAccount ? undefined : readStateFile<{ skills: Record<string, LinkedSkill> }>(pathOf(scope));
  return new Map(
    Object.entries(stored?.skills ?? {}).flatMap(([name, { folder, paths }]) => {
      const intact = paths.filter((path) => leadsTo(path, folder));
      return intact.length > 0 || (paths.length === 0 && statOf(folder)) ? [[name, { folder, paths: intact }]] : [];
    }),
  );
}

export function linksFile(scope: Scope, links: ReadonlyMap<string, LinkedSkill>): Replacement {
  return { path: pathOf(scope), text: stateText({ skills: Object.fromEntries(links) }) };
}

/** Whether a path is a link that names the folder, which need not exist. */
export function leadsTo(path: string, folder: string): boolean {
  return statOf(path)?.isSymbolicLink() === true && resolve(dirname(path), readlinkSync(path)) === folder;
}

function pathOf(scope: Scope): string {
  return join(scope.stateFolder, 'links.json');
}
