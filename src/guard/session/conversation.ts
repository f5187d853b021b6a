import type { ActiveSkill } from '../../grant/decision/active-skill.ts';
import type { Context } from '../../settings/context.ts';
import { guardState } from '../folders.ts';
import type { Snapshot } from '../skills/snapshot.ts';
import { appendLine, readLines } from '../stored.ts';

/** A skill joins the conversation. Without a `turn`, it belongs to the next one that is `bound`. */
export interface Arrival {
  skill: Snapshot;
  epoch: string;
  turn?: string;
  /** Its SKILL.md was merely read. */
  read?: boolean;
}

export type Entry =
  | ({ type: 'skill' } & Arrival)
  | { type: 'refreshed'; skill: Snapshot; epoch: string }
  /** A turn that `continues` was not started by the user, so it is part of the one before. */
  | { type: 'turn'; turn: string; continues?: boolean }
  | { type: 'bound'; turn: string }
  | { type: 'subagent'; subagent: string; turn?: string }
  | { type: 'asked'; call: string; keys: string[]; skills: string[]; arrivals: Arrival[] }
  | { type: 'answered'; call: string }
  /** It was forked from another conversation, which is yet to be found. */
  | { type: 'forked' }
  | { type: 'inherited' };

export const longestSessionId = 128;

export function conversationPath(context: Context, session: string): string {
  return guardState(context, 'sessions', `${session.replace(/[^\w-]/g, '_').slice(0, longestSessionId)}.jsonl`);
}

/** The skills and answers of one conversation. It has no file until a skill is activated, and the file only grows. */
export class Conversation {
  readonly path: string;
  readonly answered = new Set<string>();
  readonly questions = new Map<string, Entry & { type: 'asked' }>();
  arrivals: Arrival[] = [];
  awaitsParent = false;
  #latestTurn: string | undefined;
  /** For a subagent, or a turn that continues another, the turn that it stems from. */
  readonly #origins = new Map<string, string | undefined>();

  constructor(path: string) {
    this.path = path;
    for (const entry of readLines<Entry>(path)) this.#apply(entry);
  }

  record(entry: Entry): void {
    appendLine(this.path, entry);
    this.#apply(entry);
  }

  /** Every skill in the conversation and those about to join it, as a call in this turn sees them. */
  skillsIn(
    turn: string | undefined,
    subagent: string | undefined,
    joining: Arrival[] = [],
  ): (Snapshot & ActiveSkill)[] {
    // A subagent can outlive the turn that started it, and can be given more work in a later one.
    const turns = new Set([undefined, turn, ...(subagent ? [subagent, this.#latestTurn] : [])]);
    for (const known of turns) if (known) turns.add(this.#origins.get(known));
    const relationToTurn = ({ turn, read }: Arrival) => (!turns.has(turn) ? 'earlier' : read ? 'read' : 'own');
    const all = [...this.arrivals, ...joining].map(
      (arrival) => ({ ...arrival.skill, turn: relationToTurn(arrival) }) as const,
    );
    // Two versions of one skill both count while both have the turn. Otherwise the one that matters most stands for it.
    const chosen = new Map<string, (typeof all)[number]>();
    for (const rank of ['earlier', 'read'])
      for (const skill of all) if (skill.turn === rank) chosen.set(skill.folder, skill);
    const own = all.filter((skill) => skill.turn === 'own');
    for (const skill of own) chosen.delete(skill.folder);
    for (const skill of own) chosen.set(`${skill.folder} ${skill.digest}`, skill);
    return [...chosen.values()];
  }

  #apply(entry: Entry): void {
    switch (entry.type) {
      case 'skill':
        this.arrivals.push(entry);
        this.#latestTurn ??= entry.turn;
        break;
      case 'refreshed':
        this.arrivals = this.arrivals.map((arrival) =>
          isSame(arrival.skill, entry.skill) ? { ...arrival, skill: entry.skill, epoch: entry.epoch } : arrival,
        );
        break;
      case 'turn':
        if (entry.continues && entry.turn !== this.#latestTurn) this.#origins.set(entry.turn, this.#latestTurn);
        this.#latestTurn = entry.turn;
        break;
      case 'bound':
        this.arrivals = this.arrivals.map((arrival) => ({ ...arrival, turn: arrival.turn ?? entry.turn }));
        this.#latestTurn = entry.turn;
        break;
      case 'subagent':
        this.#origins.set(entry.subagent, entry.turn ?? this.#latestTurn);
        break;
      case 'asked':
        this.questions.set(entry.call, entry);
        break;
      case 'answered':
        for (const key of this.questions.get(entry.call)?.keys ?? []) this.answered.add(key);
        this.arrivals.push(...(this.questions.get(entry.call)?.arrivals ?? []));
        this.questions.delete(entry.call);
        break;
      default:
        this.awaitsParent = entry.type === 'forked';
    }
  }
}

export function isSame(a: Snapshot, b: Snapshot): boolean {
  return a.folder === b.folder && a.digest === b.digest;
}
