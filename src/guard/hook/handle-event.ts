import type { Context } from '../../settings/context.ts';
import { mayConcernGuard } from '../acts/control.ts';
import { commandLineOf } from '../acts/tool-call.ts';
import type { GuardedAgent } from '../folders.ts';
import { inheritFromParent } from '../session/inherit.ts';
import { activationMessage, type HookEvent, type Reply } from './event.ts';
import { judgeCall } from './judge-call.ts';
import { onLoadCommand } from './load-command.ts';
import {
  onBridgedActivation,
  onExpansion,
  onPrompt,
  onSessionStart,
  onStop,
  onSubagentStart,
  onToolDone,
} from './turns.ts';
import { Watch } from './watch.ts';

const handlers = new Map<string, (watch: Watch) => Reply | Promise<Reply>>([
  ['SessionStart', onSessionStart],
  ['UserPromptSubmit', onPrompt],
  ['UserPromptExpansion', onExpansion],
  ['PreSkillShellCommand', onLoadCommand],
  ['SubagentStart', onSubagentStart],
  ['PreToolUse', onToolCall],
  ['PostToolUse', onToolDone],
  ['PostToolUseFailure', onToolDone],
  ['Stop', onStop],
  ['StopFailure', onStop],
  [activationMessage, onBridgedActivation],
]);

/** The guard's answer to one event. `context.cwd` is the folder that the agent was started in. */
export async function handleEvent(context: Context, agent: GuardedAgent, event: HookEvent): Promise<Reply> {
  return handlers.get(event.name)?.(new Watch(context, agent, event));
}

function onToolCall(watch: Watch): Reply | Promise<Reply> {
  const { context, event, conversation } = watch;
  if (conversation.awaitsParent) inheritFromParent(context, conversation, event.transcript);
  const line = commandLineOf(event);
  const isIdle =
    watch.isEmpty && line !== undefined && !mayConcernGuard(`${line} ${event.cwd === context.cwd ? '' : event.cwd}`);
  return isIdle ? undefined : judgeCall(watch);
}
