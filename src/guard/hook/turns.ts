import { rmSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { readFolder, statOf } from '../../files/read.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';
import { guardState } from '../folders.ts';
import { changingGrants, readSkillRecord, writeSkillRecord } from '../skills/skill-record.ts';
import type { Activation } from '../skills/snapshot.ts';
import type { Reply } from './event.ts';
import type { Watch } from './watch.ts';

const keptForMs = 180 * 24 * 3600 * 1000;

export function onSessionStart({ context, event, conversation, isEmpty }: Watch): Reply {
  const source = event.field('source');
  if (source === 'clear') rmSync(conversation.path, { force: true });
  const folder = guardState(context, 'sessions');
  const others = readFolder(folder).map(({ name }) => `${folder}/${name}`);
  if (isEmpty && others.length > 0 && (source === 'fork' || source === 'resume'))
    conversation.record({ type: 'forked' });
  if (source === 'startup')
    for (const path of others)
      if (Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > keptForMs) rmSync(path, { force: true });
  return undefined;
}

/** A new turn. On Codex its prompt may name skills, as `$name` or `[$name](path)`. */
export async function onPrompt(watch: Watch): Promise<Reply> {
  const { event, conversation, run } = watch;
  const prompt = event.field('prompt') ?? '';
  // Claude Code reports the end of background work as a prompt, which must not end a skill's turn.
  const continues = /^\s*<(task-notification|teammate-message|agent-message)/.test(prompt);
  if (event.turn && !event.subagent && !watch.isEmpty)
    conversation.record({ type: 'turn', turn: event.turn, continues });

  const mentions =
    watch.agent === 'codex' ? [...prompt.matchAll(/\$([\p{L}\p{N}_][\p{L}\p{N}_:.-]*)(?:\]\(([^)\n]+)\))?/gu)] : [];
  const names = mentions.flatMap(([, name = '', path]) =>
    path?.endsWith('SKILL.md') ? [] : [name.replace(/[:.]+$/, ''), name.split('.')[0]!],
  );
  const linked = mentions.flatMap(([, , path]) =>
    path?.endsWith('SKILL.md') ? dirname(resolve(watch.context.cwd, path.replace(/^\w+:\/\//, ''))) : [],
  );
  const given = watch.isEmpty ? (run?.skills ?? []).flatMap(({ active, folder }) => (active ? folder : [])) : [];
  if (names.length + linked.length + given.length === 0) return undefined;
  const activations = await watch.check({ names: [...new Set(names)], folders: [...linked, ...given] });
  return blockFor(activateTyped(watch, activations, event.turn));
}

/** A typed `/name` in Claude Code, before the skill's load-time commands run. */
export async function onExpansion(watch: Watch): Promise<Reply> {
  const name = watch.event.field('command_name');
  return name ? blockFor(activateTyped(watch, await watch.check({ names: [name] }), watch.event.turn)) : undefined;
}

/** The bridge is about to hand a skill to Claude Code. Without a session this only checks. */
export async function onBridgedActivation(watch: Watch): Promise<Reply> {
  const folder = watch.event.field('folder');
  const activations = folder ? await watch.check({ folders: [resolve(watch.context.cwd, folder)], certain: true }) : [];
  if (activations.length === 0) return { ok: false, reason: `${folder ?? 'The message'} names no skill's folder.` };
  const reason = watch.event.session ? activateTyped(watch, activations, undefined) : refusalAtLoad(activations);
  return reason ? { ok: false, reason } : { ok: true };
}

export async function onSubagentStart(watch: Watch): Promise<Reply> {
  const { subagent, turn, field } = watch.event;
  if (!subagent) return undefined;
  const kind = watch.agent === 'claude-code' ? field('agent_type') : undefined;
  if (kind) watch.admit(watch.arrivalsOf(await watch.check({ subagent: kind }), subagent));
  // A Codex subagent has a turn of its own, so it stems from the latest turn of the conversation.
  if (!watch.isEmpty) watch.conversation.record({ type: 'subagent', subagent, turn: kind && turn });
  return undefined;
}

export function onStop(watch: Watch): Reply {
  watch.bind(watch.event.turn ?? 'ended');
  rmSync(askingMarker(watch), { force: true });
  return undefined;
}

/** A call that was asked about has run, so the user said yes. */
export async function onToolDone(watch: Watch): Promise<Reply> {
  const { context, conversation, event } = watch;
  const question = conversation.questions.get(event.call ?? '');
  if (!question) return undefined;
  conversation.record({ type: 'answered', call: question.call });
  for (const arrival of question.arrivals) watch.noteUse(arrival);
  watch.log({ event: 'confirmed', skills: question.skills, tool: event.tool });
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
export function askingMarker({ context, conversation }: Watch): string {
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

function activateTyped(watch: Watch, activations: Activation[], turn: string | undefined): string | undefined {
  const reason = refusalAtLoad(activations);
  if (reason) watch.log({ event: 'refused', skills: activations.map(({ skill }) => skill.name), reason });
  else watch.admit(watch.arrivalsOf(activations, turn));
  return reason;
}

export function blockFor(reason: string | undefined): Reply {
  return reason ? { decision: 'block', reason: `Skillmoat: ${reason}` } : undefined;
}
