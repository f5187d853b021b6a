import type { EventOf, HookDecision } from '../../agents/hook-events.ts';
import { decide } from '../../grant/decision/decide.ts';
import { createCallSite } from '../acts/call-site.ts';
import type { HookInvocation } from './invocation.ts';
import { situationOf } from './situation.ts';

/**
 * A command that the agent runs as it loads a skill, which the skill's own `allowed-tools` can pre-approve. Nobody can
 * be asked at that point, so only policy and the irreversible and sensitive acts are held.
 */
export async function onLoadCommand(
  hook: HookInvocation,
  { call }: EventOf<'load-command'>,
): Promise<HookDecision | undefined> {
  const { context, event, conversation } = hook;
  if (call.kind !== 'shell') return undefined;
  const site = createCallSite(context, event.cwd ?? context.cwd, event.transcript, conversation.traces);
  const line = await (await import('../acts/shell.ts')).readCall(site, hook.adapter, call);
  const acts = [...line.acts, ...line.steps.flatMap(({ act }) => act ?? [])];
  const active = conversation
    .skillsIn(event.turn, event.subagent)
    .map((skill) => ({ ...skill, turn: 'earlier' as const }));
  const decision = decide(acts, situationOf(hook, site, call.tool, active));
  if (!decision) return undefined;
  const { skills, reason, remedies } = decision;
  hook.log({ event: 'denied', skills, tool: call.tool, subject: call.line, reason, remedies });
  return { verdict: 'deny', reason };
}
