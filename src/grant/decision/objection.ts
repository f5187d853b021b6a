import { shellWord } from '../../text/wording.ts';
import type { CapabilityKind } from '../capability.ts';
import type { Places } from './act.ts';

/** Why one skill's grant does not cover one act. */
export interface Objection {
  verdict: 'deny' | 'ask';
  /** Completes "The skill NAME ...". */
  reason: string;
  /** The flags of `skillmoat grant` that would lift it. */
  flags?: string;
  /** What a yes is remembered under, where the flags do not say it all. */
  key?: string;
}

export function grantFlag(kind: CapabilityKind, value: string): string {
  return `--${kind} ${shellWord(value)}`;
}

export function isBelow(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Whether a path could be anywhere. */
export function isUnplaced(path: string): boolean {
  return path.startsWith('*');
}

/** A path as a grant would hold it: relative inside the project, and from `~` inside the home folder. */
export function shortPath(path: string, { project, home }: Pick<Places, 'project' | 'home'>): string {
  if (project !== home && path.startsWith(`${project}/`)) return path.slice(project.length + 1);
  return isBelow(home, path) ? `~${path.slice(home.length)}` : path;
}
