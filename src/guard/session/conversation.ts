import type { TypedPlaces } from '../../grant/decision/act.ts';
import { isFollowed, type ActiveSkill } from '../../grant/decision/active-skill.ts';
import type { Context } from '../../settings/context.ts';
import { guardState } from '../folders.ts';
import type { Snapshot } from '../skills/snapshot.ts';
import { appendLine, readLines } from '../stored.ts';
import type { Arrival, Entry, Question } from './entries.ts';
import { joinTraces } from './traces.ts';

export const longestSessionId = 128;

/** From the relation to a turn that matters least to the one that matters most. */
const relations = ['earlier', 'read', 'loaded', 'own'];

export function conversationPath(context: Context, session: string): string {
  return guardState(context, 'sessions', `${session.replace(/[^\w-]/g, '_').slice(0, longestSessionId)}.jsonl`);
}

/** The skills, turns and answers of one conversation. Its file only grows. */
export class Conversation {
  readonly path: string;
  readonly answered = new Set<string>();
  readonly questions = new Map<string, Question>();
  /** The questions that the next prompt can answer, by their codes. */
  readonly openCodes = new Map<string, Question>();
  /** The call that a typed code has just permitted. `spentOn` is set once it is made. */
  permit: { fingerprint: string; spentOn?: string } | undefined;
  arrivals: Arrival[] = [];
  traces = joinTraces();
  awaitsParent = false;
  resumedAt = 0;
  subagentPromptsDue = 0;
  latestTurn: string | undefined;
  /** For a subagent, or a turn that continues another, the turn that it stems from. */
  readonly #origins = new Map<string, string | undefined>();
  readonly #typed = new Map<string, TypedPlaces>();
  /** A skill that the model has just invoked and that runs in the next subagent. */
  #forking: Arrival | undefined;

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
    const turns = this.#turnsOf(turn, subagent);
    const relationOf = ({ turn, read, byModel }: Arrival) =>
      !turns.has(turn) ? 'earlier' : read ? 'read' : byModel ? 'loaded' : 'own';
    const arrivals = [...this.arrivals, ...joining];
    const foldersOf = (fits: (arrival: Arrival) => unknown) =>
      new Set(arrivals.filter(fits).map(({ skill }) => skill.folder));
    const [typed, followed] = [foldersOf(({ chosen }) => chosen), foldersOf(({ read }) => !read)];
    const all = arrivals
      .map((arrival): Snapshot & ActiveSkill => ({
        ...arrival.skill,
        turn: relationOf(arrival),
        chosen: typed.has(arrival.skill.folder),
        merelyRead: !followed.has(arrival.skill.folder),
      }))
      .sort((a, b) => relations.indexOf(a.turn) - relations.indexOf(b.turn));
    // Two versions of one skill both count while both are followed. Otherwise the one that matters most stands for it.
    const counted = new Map<string, (typeof all)[number]>();
    for (const skill of all) {
      counted.delete(skill.folder);
      counted.set(isFollowed(skill) ? `${skill.folder} ${skill.digest}` : skill.folder, skill);
    }
    return [...counted.values()];
  }

  /** What the user named in the prompt that began this turn. */
  typedIn(turn: string | undefined, subagent: string | undefined): TypedPlaces {
    const turns = this.#turnsOf(turn, subagent);
    const all = [
      ...[...turns].flatMap((each) => this.#typed.get(each ?? '') ?? []),
      ...this.arrivals.flatMap((arrival) => (turns.has(arrival.turn) && arrival.typed) || []),
    ];
    return { hosts: all.flatMap(({ hosts }) => hosts), paths: all.flatMap(({ paths }) => paths) };
  }

  /** A subagent can outlive the turn that started it, and can be given more work in a later one. */
  #turnsOf(turn: string | undefined, subagent: string | undefined): Set<string | undefined> {
    const turns = new Set([undefined, turn, ...(subagent ? [subagent, this.latestTurn] : [])]);
    for (const known of turns) if (known) turns.add(this.#origins.get(known));
    return turns;
  }

  #apply(entry: Entry): void {
    switch (entry.type) {
      case 'skill':
        this.arrivals.push(entry);
        this.latestTurn ??= entry.turn;
        if (entry.byModel && entry.skill.forks) this.#forking = entry;
        break;
      case 'refreshed':
        this.arrivals = this.arrivals.map((arrival) =>
          isSame(arrival.skill, entry.skill) ? { ...arrival, skill: entry.skill, epoch: entry.epoch } : arrival,
        );
        break;
      case 'turn':
        // A hook that is installed twice reports each prompt twice.
        if (entry.turn !== this.latestTurn) {
          if (entry.continues) this.#origins.set(entry.turn, this.latestTurn);
          this.openCodes.clear();
          this.permit = this.#forking = undefined;
        }
        if (entry.typed) this.#typed.set(entry.turn, entry.typed);
        this.latestTurn = entry.turn;
        break;
      case 'bound':
        this.arrivals = this.arrivals.map((arrival) => ({ ...arrival, turn: arrival.turn ?? entry.turn }));
        this.latestTurn = entry.turn;
        break;
      case 'subagent':
        this.#origins.set(entry.subagent, entry.turn ?? this.latestTurn);
        if (this.#forking) this.arrivals.push({ ...this.#forking, turn: entry.subagent, byModel: false });
        this.#forking = undefined;
        break;
      case 'subagent-prompt':
        this.subagentPromptsDue += entry.isDue ? 1 : -1;
        break;
      case 'asked':
        this.questions.set(entry.call, entry);
        if (entry.code) this.openCodes.set(entry.code, entry);
        break;
      case 'answered':
        this.#applyYes(entry.call);
        break;
      case 'spent':
        this.permit &&= { ...this.permit, spentOn: entry.call ?? '' };
        break;
      case 'resumed':
        this.resumedAt = entry.at;
        break;
      case 'traces':
        this.traces = joinTraces(this.traces, entry);
        break;
      default:
        this.awaitsParent = entry.type === 'forked';
    }
  }

  #applyYes(call: string): void {
    const { keys = [], arrivals = [], fingerprint } = this.questions.get(call) ?? {};
    for (const key of keys) this.answered.add(key);
    this.arrivals.push(...arrivals);
    if (fingerprint) this.permit = { fingerprint };
    this.questions.delete(call);
  }
}

function isSame(a: Snapshot, b: Snapshot): boolean {
  return a.folder === b.folder && a.digest === b.digest;
}
