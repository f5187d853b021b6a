import type { EventOf, HookDecision } from '../../agents/hook-events.ts';
import { decide } from '../../grant/decision/decide.ts';
import { createCallSite } from '../acts/call-site.ts';
import type { HookInvocation } from './invocation.ts';

/**
 * A command that the agent runs as it loads a skill, which the skill's own `allowed-tools` can pre-approve. Nobody can
 * be asked at that point, so only the sensitive acts are held to the grant.
 */
export async function onLoadCommand(
  hook: HookInvocation,
  { call }: EventOf<'load-command'>,
): Promise<HookDecision | undefined> {
  const { context, event, conversation } = hook;
  if (call.kind !== 'shell') return undefined;
  const site = createCallSite(context, event.cwd ?? context.cwd, event.transcript);
  const { acts } = (await import('../acts/shell-line.ts')).readLine(site, call.line);
  const decision = decide(acts, {
    tool: call.tool,
    skills: conversation.skillsIn(event.turn, event.subagent).map((skill) => ({ ...skill, turn: 'earlier' })),
    places: site.places,
    answered: conversation.answered,
    launcher: 'skillmoat',
  });
  if (!decision) return undefined;
  const { skills, reason } = decision;
  hook.log({ event: 'denied', skills, tool: call.tool, subject: call.line, reason });
  return { verdict: 'deny', reason };
}
