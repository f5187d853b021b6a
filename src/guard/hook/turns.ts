import { rmSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { EventOf, HookDecision } from '../../agents/hook-events.ts';
import type { RegisteredAdapter } from '../../agents/registry.ts';
import { readFolder, statOf } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';
import { changingGrants, readSkillRecord, writeSkillRecord } from '../../trust/skill-record.ts';
import { guardState } from '../folders.ts';
import type { Activation } from '../skills/snapshot.ts';
import { HookInvocation } from './invocation.ts';

const conversationsKeptMs = 180 * 24 * 3600 * 1000;

export function onSessionStart(hook: HookInvocation, { how }: EventOf<'session-start'>): undefined {
  const { context, conversation, isEmpty } = hook;
  if (how === 'cleared') rmSync(conversation.path, { force: true });
  const folder = guardState(context, 'sessions');
  const others = readFolder(folder).map(({ name }) => `${folder}/${name}`);
  if (isEmpty && others.length > 0 && how === 'continued') conversation.record({ type: 'forked' });
  if (how === 'new')
    for (const path of others)
      if (Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > conversationsKeptMs) rmSync(path, { force: true });
}

/** A new turn, with the skills that its prompt names. */
export async function onPrompt(hook: HookInvocation, event: EventOf<'prompt'>): Promise<HookDecision | undefined> {
  const { context, conversation, run } = hook;
  const { turn, subagent, continuesTurn, skillNames: names, manifestPaths } = event;
  if (turn && !subagent && !hook.isEmpty) conversation.record({ type: 'turn', turn, continues: continuesTurn });

  const given = hook.isEmpty ? (run?.skills ?? []).flatMap(({ active, folder }) => (active ? folder : [])) : [];
  const folders = [...manifestPaths.map((path) => dirname(resolve(context.cwd, path))), ...given];
  if (names.length + folders.length === 0) return undefined;
  return denial(activateTyped(hook, await hook.check({ names, folders })));
}

export async function onTypedSkill(hook: HookInvocation, { name }: EventOf<'typed-skill'>) {
  return name ? denial(activateTyped(hook, await hook.check({ names: [name] }))) : undefined;
}

/**
 * A program such as the bridge is about to hand a skill to an agent, which raises no event. Resolves to why it must not.
 * Without a session this only checks.
 */
export async function activateFolder(
  context: Context,
  adapter: RegisteredAdapter,
  session: string,
  folder: string,
): Promise<string | undefined> {
  const hook = new HookInvocation(context, adapter, { session });
  const activations = folder ? await hook.check({ folders: [resolve(context.cwd, folder)], certain: true }) : [];
  if (activations.length === 0) return `${folder || 'The message'} names no skill's folder.`;
  return session ? activateTyped(hook, activations) : refusalAtLoad(activations);
}

export async function onSubagentStart(hook: HookInvocation, event: EventOf<'subagent-start'>): Promise<undefined> {
  const { subagent, definition, parentTurn } = event;
  if (!subagent) return;
  if (definition) hook.admit(hook.arrivalsOf(await hook.check({ subagent: definition }), subagent));
  if (!hook.isEmpty) hook.conversation.record({ type: 'subagent', subagent, turn: parentTurn });
}

export function onTurnEnd(hook: HookInvocation): undefined {
  hook.bind(hook.event.turn ?? 'ended');
  rmSync(askingMarker(hook), { force: true });
}

/** A call that was asked about has run, so the user said yes. */
export async function onToolDone(hook: HookInvocation, event: EventOf<'tool-done'>): Promise<undefined> {
  const { context, conversation } = hook;
  const question = conversation.questions.get(event.callId ?? '');
  if (!question) return undefined;
  conversation.record({ type: 'answered', call: question.call });
  for (const arrival of question.arrivals) hook.noteUse(arrival);
  hook.log({ event: 'confirmed', skills: question.skills, tool: event.tool });
  for (const { skill } of conversation.arrivals) {
    if (!skill.unconfirmed || !question.keys.includes(skill.unconfirmed.key)) continue;
    const { key } = skill.unconfirmed;
    await changingGrants(context, () => {
      const record = readSkillRecord(context, skill.id);
      writeSkillRecord(context, skill.id, { ...record, confirmed: [...(record.confirmed ?? []), key] });
    });
  }
  return undefined;
}

/** Exists while a conversation may have an open question. With none at all, the launcher spares starting Node after a call. */
export function askingMarker({ context, conversation }: HookInvocation): string {
  return guardState(context, 'asking', basename(conversation.path));
}

/** Nothing can be asked as a typed skill loads, so a question about its files waits for its first command, unless it runs code at once. */
function refusalAtLoad(activations: Activation[]): string | undefined {
  const reasons = activations.flatMap(({ skill: { name, unconfirmed }, refusal, autoruns }) => {
    const remedy = `The user can run \`skillmoat grant ${shellWord(name)} --current\`.`;
    return (
      refusal ??
      (unconfirmed && autoruns ? `The skill ${name} ${unconfirmed.reason}, and runs code as it loads. ${remedy}` : [])
    );
  });
  return reasons.length > 0 ? oneLine(reasons.join(' ')) : undefined;
}

function activateTyped(hook: HookInvocation, activations: Activation[]): string | undefined {
  const reason = refusalAtLoad(activations);
  if (reason) hook.log({ event: 'refused', skills: activations.map(({ skill }) => skill.name), reason });
  else hook.admit(hook.arrivalsOf(activations, hook.event.turn));
  return reason;
}

function denial(reason: string | undefined): HookDecision | undefined {
  return reason ? { verdict: 'deny', reason } : undefined;
}
