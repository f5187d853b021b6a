import type { TypedPlaces } from '../../grant/decision/act.ts';
import type { Remedy } from '../../grant/decision/explain.ts';
import type { Snapshot } from '../skills/snapshot.ts';
import type { Traces } from './traces.ts';

/** A skill joins the conversation. Without a `turn`, it belongs to the next one that is `bound`. */
export interface Arrival {
  skill: Snapshot;
  epoch: string;
  turn?: string;
  /** Its SKILL.md was merely read. */
  read?: boolean;
  /** The model loaded it during other work. */
  byModel?: boolean;
  /** The user named it, not a model in its prompt to a subagent. */
  chosen?: boolean;
  /** What the user's arguments to it name, where no prompt shows them apart from its text. */
  typed?: TypedPlaces;
}

/** A question about one call, and all that a yes to it brings. */
export interface Question {
  call: string;
  keys: string[];
  skills: string[];
  arrivals: Arrival[];
  remedies?: Remedy[];
  /** The scripts that it approves, each with its skill's id and its content. */
  scripts?: { id: string; path: string; sha256: string }[];
  /** Where the agent cannot ask: what the user types to say yes, and a hash of the call that may then be made once. */
  code?: string;
  fingerprint?: string;
}

/** One line of a conversation's file. */
export type Entry =
  | ({ type: 'skill' } & Arrival)
  | { type: 'refreshed'; skill: Snapshot; epoch: string }
  /** A turn that `continues` is part of the one before: the user did not start it, or only answered a question. */
  | { type: 'turn'; turn: string; continues?: boolean; typed?: TypedPlaces }
  | { type: 'bound'; turn: string }
  | { type: 'subagent'; subagent: string; turn?: string }
  /** The prompt of a subagent is about to come, or has come. */
  | { type: 'subagent-prompt'; isDue: boolean }
  | ({ type: 'asked' } & Question)
  | { type: 'answered'; call: string }
  /** The call that a typed code permitted has been made, under this id. */
  | { type: 'spent'; call?: string }
  | ({ type: 'traces' } & Traces)
  | { type: 'resumed'; at: number }
  /** It was forked from another conversation, which is yet to be found. */
  | { type: 'forked' }
  | { type: 'inherited' };
