import { basename, dirname } from 'node:path';
import type { HookDecision, ToolCall } from '../../agents/hook-events.ts';
import { touch } from '../../files/touch.ts';
import type { Decision } from '../../grant/decision/decide.ts';
import { changingGrants, readSkillRecord, writeSkillRecord, type SkillRecord } from '../../trust/skill-record.ts';
import { guardState } from '../folders.ts';
import type { Question } from '../session/entries.ts';
import { type HookInvocation } from './invocation.ts';
import { quickSha256 } from './quick-hash.ts';

/** No two of these look alike, and 32 of them divide a byte evenly. */
const codeLetters = '23456789abcdefghijkmnpqrstuvwxyz';
const codeLength = 6;

/** What a yes brings besides the decisions' own keys. `stopsActivation` is for the log. */
type Stakes = Pick<Question, 'arrivals' | 'scripts'> & { stopsActivation?: boolean };

/**
 * Puts decisions to the user in the way that is open: the agent asks, or the user may type a code, or, where nobody
 * can answer, the call is denied. Resolves to nothing if a typed code has permitted this very call.
 */
export async function putToUser(
  hook: HookInvocation,
  call: ToolCall,
  decisions: Decision[],
  { stopsActivation, ...stakes }: Stakes,
): Promise<HookDecision | undefined> {
  const { conversation } = hook;
  const isQuestion = !hook.run?.headless && decisions.every(({ verdict }) => verdict === 'ask');
  const asks = isQuestion && canAsk(hook);
  const reason = decisions.map((decision) => decision.reason).join(' ');
  const skills = [...new Set(decisions.flatMap((decision) => decision.skills))];
  const [keys, remedies] = [decisions.flatMap((each) => each.keys), decisions.flatMap((each) => each.remedies)];
  const question = { ...stakes, keys, skills, remedies };
  const fingerprint = isQuestion && !asks ? await callFingerprint(hook, call) : undefined;
  if (fingerprint && remedies.length === 0 && spendPermit(hook, fingerprint)) return undefined;

  const logged = asks ? 'asked' : stopsActivation ? 'refused' : 'denied';
  hook.log({
    event: logged,
    skills,
    tool: call.tool,
    subject: call.argument,
    reason,
    remedies,
    class: decisions[0]!.class,
  });
  const asked = asks && (await callKeyOf(hook));
  if (asked) {
    conversation.record({ type: 'asked', call: asked, ...question });
    touch(dirname(askingMarker(hook)), basename(askingMarker(hook)));
  }
  if (!fingerprint) return { verdict: asks ? 'ask' : 'deny', reason };
  const code = randomCode();
  conversation.record({ type: 'asked', call: code, code, fingerprint, ...question });
  const offer = `Tell the user. To say yes now, they can send just ${code} as their next message; then make the same call again.`;
  return { verdict: 'deny', reason: `${reason}\n${offer}` };
}

function canAsk({ adapter, event, conversation }: HookInvocation): boolean {
  return adapter.hook.canAsk && (event.lastTypedAt?.() ?? Infinity) > conversation.resumedAt;
}

/** The question that a prompt answers, if the whole prompt is an open code. */
export function questionAnsweredBy({ conversation }: HookInvocation, prompt: string): Question | undefined {
  return conversation.openCodes.get(
    prompt
      .trim()
      .toLowerCase()
      .replace(/^`|[`.]{1,2}$/g, ''),
  );
}

/** Keeps a yes: for the conversation, and on this machine where it is about a script's content or a skill's files. */
export async function recordYes(hook: HookInvocation, question: Question, tool?: string): Promise<void> {
  const { context, conversation } = hook;
  conversation.record({ type: 'answered', call: question.call });
  for (const arrival of question.arrivals) hook.noteUse(arrival);
  hook.log({ event: 'confirmed', skills: question.skills, tool, remedies: question.remedies });
  const change = (id: string, changed: (record: SkillRecord) => SkillRecord) =>
    changingGrants(context, () => {
      const record = readSkillRecord(context, id);
      writeSkillRecord(context, id, { ...record, ...changed(record) });
    });
  for (const { id, path, sha256 } of question.scripts ?? [])
    await change(id, ({ scripts }) => ({ scripts: { ...scripts, [path]: sha256 } }));
  for (const { id, unconfirmed } of conversation.arrivals.map(({ skill }) => skill))
    if (unconfirmed && question.keys.includes(unconfirmed.key))
      await change(id, ({ confirmed = [] }) => ({ confirmed: [...new Set([...confirmed, unconfirmed.key])] }));
}

/** Exists while a conversation may have an open question. With none at all, the launcher spares starting Node after a call. */
export function askingMarker({ context, conversation }: HookInvocation): string {
  return guardState(context, 'asking', basename(conversation.path));
}

/** A hook that is installed twice sees the permitted call twice, under one id. */
function spendPermit({ conversation, event }: HookInvocation, fingerprint: string): boolean {
  const { permit } = conversation;
  if (permit?.fingerprint !== fingerprint) return false;
  if (permit.spentOn !== undefined) return permit.spentOn === event.callId;
  conversation.record({ type: 'spent', call: event.callId });
  return true;
}

export async function callFingerprint({ event }: HookInvocation, call: ToolCall): Promise<string> {
  return quickSha256(JSON.stringify([event.cwd, call]));
}

/** What a call is known by, both when it is asked about and when it has run. */
export async function callKeyOf({ event }: HookInvocation): Promise<string | undefined> {
  if (event.callText === undefined) return event.callId;
  return quickSha256(JSON.stringify([event.turn, event.subagent, event.callText]));
}

function randomCode(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(codeLength));
  return `yes-${Array.from(bytes, (byte) => codeLetters[byte % codeLetters.length]).join('')}`;
}
