import type { Level } from '../../grant/level.ts';
import type { Evidence } from '../evidence.ts';
import type { Passage } from '../prose/passage.ts';
import type { Request } from '../prose/requests.ts';

/** A kind of finding. Its file holds its matcher too, and `registry.ts` lists it. */
export interface Rule {
  /** Stable: waivers and scripts rely on it. */
  id: string;
  /** The level that it usually has. */
  level: Level;
  title: string;
  why: string;
  advice: string;
  /** Called with every text of a skill. Without it, the rule is raised by the reader or analysis that meets its case. */
  match?: (evidence: Evidence, text: TextViews) => void;
  /** Called with each sentence that may ask the agent for something. `true` raises the rule at its usual level. */
  asked?: (request: Request) => boolean | Level;
}

/** One text, in views that have the same lines. They are one object unless it has unusual characters. */
export interface TextViews {
  written: Passage;
  /** With its words in one piece and in plain letters, as an agent would retype them. */
  retyped: Passage;
  /** With look-alike letters replaced too. */
  looks: Passage;
  isCode: boolean;
}

export function defineRule(id: string, level: Level, rest: Omit<Rule, 'id' | 'level'>): Rule {
  return { id, level, ...rest };
}
