import type { Grant } from '../grant.ts';

/** A skill whose text is in the conversation, with all that a decision needs to know of it. */
export interface ActiveSkill {
  /** What names it to `skillmoat grant`. */
  name: string;
  folder: string;
  /** It is used without being installed, so nothing can be granted to it for good. */
  notInstalled?: boolean;
  grant: Grant;
  /** The entries of `grant.tools` that a person approved. Only these grant the host, path or package that they name. */
  approvedTools?: string[];
  /** The sites that its reviewed text links to. Reading a page there is a query, not contact with a new host. */
  cited?: string[];
  /** Policy sets `allowedHosts`. */
  limitsHosts?: boolean;
  /** Its `allowed-tools` also holds when the model loads it: the list is empty, was narrowed, or is made strict. */
  strict?: boolean;
  /** Its `disallowed-tools`, which only Claude Code's own loading would otherwise hold it to. */
  disallowed?: string[];
  /** The grant's reads and writes as absolute globs. Only one that is sensitive itself covers a sensitive path. */
  paths: { access: 'read' | 'write'; glob: string; sensitive: boolean }[];
  /**
   * How it stands to this turn. `own`: it was typed by name, forked or run headless. `loaded`: the model loaded it
   * during other work. `read`: its SKILL.md was merely looked at. `earlier`: its turn is over.
   */
  turn: 'own' | 'loaded' | 'read' | 'earlier';
  /** The user named it in this conversation, so no other skill brought it in. */
  chosen?: boolean;
  /** In this whole conversation, its SKILL.md was only looked at. */
  merelyRead?: boolean;
  /** Something about its files that a person has yet to confirm. */
  unconfirmed?: { key: string; reason: string };
  /** Why policy has ruled it out since it was loaded. It completes "The skill NAME ...". */
  barred?: string;
}

/** Whether the agent is following the skill in this turn. */
export function isFollowed({ turn }: Pick<ActiveSkill, 'turn'>): boolean {
  return turn === 'own' || turn === 'loaded';
}
