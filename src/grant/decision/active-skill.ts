import type { Grant } from '../grant.ts';

/** A skill whose text is in the conversation, with all that a decision needs to know of it. */
export interface ActiveSkill {
  /** What names it to `skillmoat grant`. */
  name: string;
  folder: string;
  grant: Grant;
  /** Its `disallowed-tools`, which only Claude Code's own loading would otherwise hold it to. */
  disallowed?: string[];
  /** The grant's reads and writes as absolute globs. Only one that is sensitive itself covers a sensitive path. */
  paths: { access: 'read' | 'write'; glob: string; sensitive: boolean }[];
  /** `earlier`: its turn is over. `read`: its SKILL.md was merely read in this turn, which starts no allow-list. */
  turn: 'own' | 'read' | 'earlier';
  /** Something about its files that a person has yet to confirm. */
  unconfirmed?: { key: string; reason: string };
}
