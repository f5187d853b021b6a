import type { EventOrigin } from '../../agents/hook-events.ts';
import type { Context } from '../../settings/context.ts';
import { appendLine, readLines } from '../stored.ts';
import { conversationPath } from './conversation.ts';

/**
 * Puts the event of a subagent that has a session of its own into the conversation that started it, at any depth, so that
 * it sheds no skill. Only one of the subagent's events needs to name its parent.
 */
export function inRootSession<Event extends EventOrigin>(context: Context, event: Event): Event {
  const { session, parentSession } = event;
  const linkOf = (id: string) => `${conversationPath(context, id)}.root`;
  const rootOf = (id: string) => readLines<{ root: string }>(linkOf(id))[0]?.root;
  let root = rootOf(session);
  if (root === undefined && parentSession && parentSession !== session) {
    root = rootOf(parentSession) ?? parentSession;
    appendLine(linkOf(session), { root });
  }
  return root === undefined ? event : { ...event, session: root, subagent: `subagent ${session}` };
}
