import { readBytes } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { readLines } from '../stored.ts';
import { conversationPath, longestSessionId, type Conversation } from './conversation.ts';
import type { Entry } from './entries.ts';

/** A fork has a new id and all of its parent's text. Only its transcript names the parent. */
export function inheritFromParent(
  context: Context,
  conversation: Conversation,
  transcript: string | undefined,
  parentKeys: string[],
): void {
  const bytes = transcript === undefined ? undefined : readBytes(transcript);
  if (!bytes) return;
  const parents = new Set<string>();
  for (const key of parentKeys.map((name) => `"${name}":"`)) {
    for (let at = bytes.indexOf(key); at >= 0; at = bytes.indexOf(key, at + 1)) {
      const start = at + key.length;
      parents.add(bytes.toString('latin1', start, start + longestSessionId).split('"')[0]!);
    }
  }
  inheritFrom(context, conversation, [...parents]);
}

/** Takes over the skills, answers and traces of these conversations. */
export function inheritFrom(context: Context, conversation: Conversation, sessions: string[]): void {
  const parents = new Set(sessions.map((session) => conversationPath(context, session)));
  parents.delete(conversation.path);
  const own = conversation.arrivals;
  const inherited = [...parents].flatMap((parent) => readLines<Entry>(parent));
  for (const entry of inherited) {
    if (entry.type === 'skill' && !own.some(({ skill }) => skill.folder === entry.skill.folder))
      conversation.record({ ...entry, turn: entry.turn ?? 'parent' });
    else if (entry.type === 'asked') conversation.record({ ...entry, code: undefined, fingerprint: undefined });
    else if (entry.type === 'answered' || entry.type === 'traces') conversation.record(entry);
  }
  conversation.record({ type: 'inherited' });
}
