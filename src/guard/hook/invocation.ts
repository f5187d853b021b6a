import { join } from 'node:path';
import type { EventOrigin, NamedSkill } from '../../agents/hook-events.ts';
import type { RegisteredAdapter } from '../../agents/registry.ts';
import { touch } from '../../files/touch.ts';
import type { Context } from '../../settings/context.ts';
import { currentEpoch } from '../../trust/skill-record.ts';
import { guardState } from '../folders.ts';
import { appendEntry, logPath, type LogEntry } from '../log.ts';
import { currentRun, type GuardedRunSettings } from '../run-settings.ts';
import { Conversation, conversationPath } from '../session/conversation.ts';
import type { Arrival } from '../session/entries.ts';
import { activator } from '../skills/activator.ts';
import { stampOf } from '../skills/policy-stamp.ts';
import type { Activation, SkillReferences, Snapshot } from '../skills/snapshot.ts';
import { recordLoad } from '../trial-record.ts';

/** For the calls of a conversation whose prompt the hook did not hear. */
const unrecordedTurn = 'first';

/** One start of the hook: its agent, where its event comes from, and that conversation. */
export class HookInvocation {
  readonly context: Context;
  readonly adapter: RegisteredAdapter;
  readonly event: EventOrigin;
  readonly conversation: Conversation;
  readonly run: GuardedRunSettings | undefined;

  constructor(context: Context, adapter: RegisteredAdapter, event: EventOrigin) {
    this.context = context;
    this.adapter = adapter;
    this.run = currentRun(context);
    if (this.run) touch(this.run.folder, 'reported');
    this.conversation = new Conversation(conversationPath(context, event.session));
    const latest = adapter.hook.onlyPromptsNameTurns ? (this.conversation.latestTurn ?? unrecordedTurn) : undefined;
    this.event = { ...event, turn: event.turn ?? latest };
  }

  get isEmpty(): boolean {
    return this.conversation.arrivals.length === 0;
  }

  async check(references: Omit<SkillReferences, 'agent'>): Promise<Activation[]> {
    return activator().activate(this.context, { ...references, agent: this.adapter.id });
  }

  checkNamed({ name, folder }: NamedSkill): Promise<Activation[]> {
    return this.check(folder ? { folders: [folder], certain: true } : { names: [name] });
  }

  arrivalsOf(activations: Activation[], turn: string | undefined, how: Partial<Arrival> = {}): Arrival[] {
    return activations.map(({ skill }) => ({ turn, ...how, skill, epoch: currentEpoch(this.context) }));
  }

  admit(arrivals: Arrival[]): void {
    for (const arrival of arrivals) {
      this.conversation.record({ type: 'skill', ...arrival });
      this.noteUse(arrival);
    }
  }

  noteUse({ skill, read }: Arrival): void {
    // An evaluation is no use of the user's own.
    if (this.run?.trial) return read ? undefined : recordLoad(this.run.folder, skill);
    touch(guardState(this.context, 'used'), skill.id);
    this.log({ event: 'activated', skills: [skill.name] });
  }

  /** Looks up again the skills whose grant or policy may have changed since. */
  async refresh(): Promise<void> {
    if (this.isEmpty) return;
    const epoch = currentEpoch(this.context);
    const stale = this.conversation.arrivals.filter(
      ({ skill: { policy }, epoch: seen }) => seen !== epoch || !policy || policy.stamp !== stampOf(policy.files),
    );
    for (const skill of new Map(stale.map(({ skill }) => [`${skill.folder} ${skill.digest}`, skill])).values())
      await this.lookUpAgain(skill, epoch);
  }

  async lookUpAgain(earlier: Snapshot, epoch = currentEpoch(this.context)): Promise<Snapshot> {
    const skill = await activator().refresh(this.context, earlier);
    this.conversation.record({ type: 'refreshed', skill, epoch });
    return skill;
  }

  /** A skill that arrived with no turn belongs to the first one that does anything. */
  bind(turn: string): void {
    if (this.conversation.arrivals.some((arrival) => arrival.turn === undefined))
      this.conversation.record({ type: 'bound', turn });
  }

  log(entry: Omit<LogEntry, 'time' | 'agent' | 'session' | 'call'>): void {
    const { session, callId, turn } = this.event;
    const full = {
      time: new Date().toISOString(),
      agent: this.adapter.id,
      session,
      call: callId ?? turn,
      cwd: this.context.cwd,
      ...entry,
    };
    if (!this.run?.trial) appendEntry(logPath(this.context), full);
    if (this.run) appendEntry(join(this.run.folder, 'log.jsonl'), full);
  }
}
