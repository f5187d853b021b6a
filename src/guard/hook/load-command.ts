import { decide } from '../../grant/decision/decide.ts';
import { createCallSite } from '../acts/call-site.ts';
import { commandLineOf } from '../acts/tool-call.ts';
import type { Reply } from './event.ts';
import { blockFor } from './turns.ts';
import type { Watch } from './watch.ts';

/**
 * A command that Claude Code runs as it loads a skill, which the skill's own `allowed-tools` can pre-approve. Nobody can
 * be asked at that point, so only the sensitive acts are held to the grant.
 */
export async function onLoadCommand(watch: Watch): Promise<Reply> {
  const { context, event, conversation } = watch;
  const text = commandLineOf(event);
  if (text === undefined) return undefined;
  const site = createCallSite(context, event.cwd ?? context.cwd, event.transcript);
  const { acts } = (await import('../acts/shell-line.ts')).readLine(site, text);
  const decision = decide(acts, {
    tool: event.tool,
    skills: conversation.skillsIn(event.turn, event.subagent).map((skill) => ({ ...skill, turn: 'earlier' })),
    places: site.places,
    answered: conversation.answered,
    launcher: 'skillmoat',
  });
  if (!decision) return undefined;
  const { skills, reason } = decision;
  watch.log({ event: 'denied', skills, tool: event.tool, subject: text, reason });
  return blockFor(reason);
}
