import type { Capability } from '../capability.ts';
import type { ActiveSkill } from './active-skill.ts';

/** Why the guard stops a call: the class of its act, or a limit that holds whatever the class. */
export const stopClasses = [
  'sensitive',
  'irreversible',
  'consequential',
  'policy',
  'tool-list',
  'unapproved-files',
  'user-only',
  'activation',
] as const;
export type StopClass = (typeof stopClasses)[number];

/** What one skill has against one act. */
export interface Objection {
  /** No answer lifts a `deny`. */
  verdict: 'deny' | 'ask';
  /** Completes "The skill NAME ...". */
  reason: string;
  /** What `skillmoat grant` would have to give to lift it for good: a capability, or the skill's current files. */
  remedy?: Capability | 'current';
  /** What a yes is remembered under, if that is not the remedy. */
  key?: string;
  class?: StopClass;
}

/** Without a skill it is about something that only the user may do, and `reason` is a whole sentence. */
export interface RaisedObjection extends Objection {
  skill?: ActiveSkill;
}

export function askFirst(reason: string, kind: Capability['kind'], value: string): Objection {
  return { verdict: 'ask', reason, remedy: { kind, value } };
}

/** The key under which a yes to one of a skill's capabilities is remembered. */
export function answerKey({ folder }: Pick<ActiveSkill, 'folder'>, { kind, value }: Capability): string {
  return `${folder} ${kind}:${value}`;
}

export function classed(name: StopClass, objection: Objection | undefined): Objection | undefined {
  return objection && { class: name, ...objection };
}
