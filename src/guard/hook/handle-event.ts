import { existsSync } from 'node:fs';
import type { EventOf, HookDecision, HookEvent } from '../../agents/hook-events.ts';
import type { RegisteredAdapter } from '../../agents/registry.ts';
import { touch } from '../../files/touch.ts';
import type { Context } from '../../settings/context.ts';
import { credentialsPath } from '../../settings/team-configured.ts';
import { mayConcernGuard } from '../acts/may-concern-guard.ts';
import { guardState } from '../folders.ts';
import { inheritFromParent } from '../session/inherit.ts';
import { inRootSession } from '../session/subagents.ts';
import { HookInvocation } from './invocation.ts';

/** The guard's decision on one event, if it has anything against it. `context.cwd` is where the agent was started. */
export async function handleEvent(
  context: Context,
  adapter: RegisteredAdapter,
  heard: HookEvent,
): Promise<HookDecision | undefined> {
  const event = inRootSession(context, heard);
  if (adapter.onlyByName) touch(guardState(context, 'heard'), adapter.id);
  const hook = new HookInvocation(context, adapter, event);
  // So that a machine on which only agents are used does not look silent. No tool call pays for it.
  if (
    (event.type === 'session-start' || event.type === 'turn-end') &&
    !hook.run &&
    existsSync(credentialsPath(context))
  )
    await (await import('../../settings/report-in-background.ts')).reportInBackground(context, { by: 'hook' });
  if (event.type === 'tool-call') return onToolCall(hook, event);
  const { onLoadCommand, onPrompt, onSessionStart, onSubagentStart, onToolDone, onTurnEnd, onTypedSkill } =
    await import('./handlers.ts');
  switch (event.type) {
    case 'session-start':
      return onSessionStart(hook, event);
    case 'prompt':
      return onPrompt(hook, event);
    case 'typed-skill':
      return onTypedSkill(hook, event);
    case 'load-command':
      return onLoadCommand(hook, event);
    case 'subagent-start':
      return onSubagentStart(hook, event);
    case 'tool-done':
      return onToolDone(hook, event);
    case 'turn-end':
      return onTurnEnd(hook);
  }
}

async function onToolCall(hook: HookInvocation, { call, cwd, transcript }: EventOf<'tool-call'>) {
  const { context, adapter, conversation } = hook;
  if (conversation.awaitsParent) inheritFromParent(context, conversation, transcript, adapter.hook.parentKeys);
  const isIdle =
    hook.isEmpty &&
    conversation.openCodes.size === 0 &&
    call.kind === 'shell' &&
    !mayConcernGuard(`${call.line} ${cwd === context.cwd ? '' : cwd}`);
  return isIdle ? undefined : (await import('./handlers.ts')).judgeCall(hook, call);
}
