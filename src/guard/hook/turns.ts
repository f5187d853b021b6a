import { rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { EventOf, HookDecision } from '../../agents/hook-events.ts';
import type { RegisteredAdapter } from '../../agents/registry.ts';
import { readFolder, statOf } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';
import { portable } from '../acts/locate.ts';
import { guardState } from '../folders.ts';
import type { Arrival } from '../session/entries.ts';
import { inheritFrom } from '../session/inherit.ts';
import { placesTypedIn } from '../session/typed-places.ts';
import type { Activation } from '../skills/snapshot.ts';
import { isManifest } from './activations.ts';
import { HookInvocation } from './invocation.ts';
import { askingMarker, callKeyOf, questionAnsweredBy, recordYes } from './questions.ts';

const conversationsKeptMs = 180 * 24 * 3600 * 1000;

export function onSessionStart(hook: HookInvocation, { how, parents }: EventOf<'session-start'>): undefined {
  const { context, conversation, isEmpty } = hook;
  if (hook.event.subagent) return;
  if (how === 'cleared') rmSync(conversation.path, { force: true });
  const folder = guardState(context, 'sessions');
  const others = readFolder(folder).map(({ name }) => `${folder}/${name}`);
  if (isEmpty && parents) inheritFrom(context, conversation, parents);
  else if (isEmpty && others.length > 0 && how === 'continued') conversation.record({ type: 'forked' });
  if (how === 'continued' && hook.event.lastTypedAt) conversation.record({ type: 'resumed', at: Date.now() });
  if (how === 'new')
    for (const path of others)
      if (Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > conversationsKeptMs) rmSync(path, { force: true });
}

/** A new turn, with the skills that its prompt names, or the answer to a question of the turn before. */
export async function onPrompt(hook: HookInvocation, event: EventOf<'prompt'>): Promise<HookDecision | undefined> {
  const { context, conversation, run } = hook;
  const { turn, subagent, continuesTurn, text, skillNames: names, manifestPaths } = event;
  const isSubagents = conversation.subagentPromptsDue > 0;
  if (isSubagents) conversation.record({ type: 'subagent-prompt', isDue: false });
  if (turn && !subagent) {
    const byPerson = !isSubagents && isTypedByPerson(hook, event);
    const question = byPerson ? questionAnsweredBy(hook, text) : undefined;
    const typed = byPerson ? placesTypedIn(text, context) : undefined;
    const matters = typed ?? run ?? (!hook.isEmpty || conversation.questions.size > 0 || conversation.latestTurn);
    if (matters || hook.adapter.hook.onlyPromptsNameTurns)
      conversation.record({ type: 'turn', turn, continues: continuesTurn || isSubagents || !!question, typed });
    if (question) await recordYes(hook, question);
  }

  const attached = (event.attached ?? []).filter(isManifest).map((path) => dirname(resolve(context.cwd, path)));
  const refusal =
    attached.length > 0 && activateTyped(hook, await hook.check({ folders: attached }), { byModel: true });
  if (refusal) return denial(refusal);

  // A typed skill may have arrived already: the order of an agent's events varies.
  const hasArrived = (folder: string) => conversation.arrivals.some(({ skill }) => skill.folder === portable(folder));
  const given = (run?.skills ?? []).flatMap(({ active, folder }) => (active && !hasArrived(folder) ? folder : []));
  const folders = [...manifestPaths.map((path) => dirname(resolve(context.cwd, path))), ...given];
  if (names.length + folders.length === 0) return undefined;
  const activations = await hook.check({ names, folders, certain: event.certain });
  const chosen = !subagent && !isSubagents && !continuesTurn;
  return denial(activateTyped(hook, activations, { chosen })) ?? withheldSkills(activations);
}

function withheldSkills(activations: Activation[]): HookDecision | undefined {
  const texts = activations.flatMap(({ withheldText }) => withheldText ?? []);
  const reason = ['the prompt asks for a skill whose name several share. Follow this one.', ...texts].join('\n\n');
  return texts.length > 0 ? { verdict: 'note', reason } : undefined;
}

/** A run's first prompt is its arguments, and the prompt after a bridged skill's activation may be that skill's text. */
function isTypedByPerson({ run, conversation }: HookInvocation, event: EventOf<'prompt'>): boolean {
  if (event.continuesTurn || conversation.arrivals.some(({ turn }) => turn === undefined)) return false;
  return !run || (!run.headless && ![undefined, event.turn].includes(conversation.latestTurn));
}

export async function onTypedSkill(hook: HookInvocation, event: EventOf<'typed-skill'>) {
  if (!event.name) return undefined;
  const typed = event.args && !hook.run ? placesTypedIn(event.args, hook.context) : undefined;
  // Where only prompts name turns, this one's is yet to come.
  const turn = hook.adapter.hook.onlyPromptsNameTurns ? undefined : hook.event.turn;
  return denial(activateTyped(hook, await hook.checkNamed(event), { typed, turn, chosen: !hook.event.subagent }));
}

/**
 * A program such as the bridge is about to hand a skill to an agent, which raises no event. Resolves to why it must not.
 * Without a session this only checks. `args` are what the user typed after the skill's name.
 */
export async function activateFolder(
  context: Context,
  adapter: RegisteredAdapter,
  session: string,
  folder: string,
  { byModel = false, args = '' } = {},
): Promise<string | undefined> {
  const hook = new HookInvocation(context, adapter, { session });
  const activations = folder ? await hook.check({ folders: [resolve(context.cwd, folder)], certain: true }) : [];
  if (activations.length === 0) return `${folder || 'The message'} names no skill's folder.`;
  const typed = byModel || hook.run ? undefined : placesTypedIn(args, context);
  return session ? activateTyped(hook, activations, { byModel, typed, chosen: !byModel }) : refusalAtLoad(activations);
}

export async function onSubagentStart(hook: HookInvocation, event: EventOf<'subagent-start'>): Promise<undefined> {
  const { subagent, definition, parentTurn } = event;
  if (hook.adapter.hook.subagentPromptsUnmarked) hook.conversation.record({ type: 'subagent-prompt', isDue: true });
  if (!subagent) return;
  if (definition) hook.admit(hook.arrivalsOf(await hook.check({ subagent: definition }), subagent));
  if (!hook.isEmpty) hook.conversation.record({ type: 'subagent', subagent, turn: parentTurn });
}

export function onTurnEnd(hook: HookInvocation): undefined {
  if (hook.event.subagent) return;
  hook.bind(hook.event.turn ?? 'ended');
  rmSync(askingMarker(hook), { force: true });
}

/** A call that was asked about has run, so the user said yes. */
export async function onToolDone(hook: HookInvocation, event: EventOf<'tool-done'>): Promise<undefined> {
  const question = hook.conversation.questions.get((await callKeyOf(hook)) ?? '');
  if (question) await recordYes(hook, question, event.tool);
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

function activateTyped(hook: HookInvocation, activations: Activation[], how?: Partial<Arrival>): string | undefined {
  const reason = refusalAtLoad(activations);
  if (reason) hook.log({ event: 'refused', skills: activations.map(({ skill }) => skill.name), reason });
  else hook.admit(hook.arrivalsOf(activations, hook.event.turn, how));
  return reason;
}

function denial(reason: string | undefined): HookDecision | undefined {
  return reason ? { verdict: 'deny', reason } : undefined;
}
