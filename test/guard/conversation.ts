import { replyTo } from '../../src/guard/hook/reply.ts';

let sessions = 0;

/** Sends the guard the events of one conversation, as an agent would. A call gives `silent`, `ask` or `deny`. */
export function conversation({ context }, agent: 'claude-code' | 'codex' = 'claude-code', session = `s${sessions++}`) {
  let [turn, calls] = [0, 0];
  const send = async (name, fields = {}) => {
    const turnKey = agent === 'codex' ? 'turn_id' : 'prompt_id';
    const event = { hook_event_name: name, session_id: session, cwd: context.cwd, [turnKey]: `t${turn}`, ...fields };
    const { reply, failure } = await replyTo(agent, JSON.stringify(event), context.env, () => context);
    if (failure) throw new Error(failure.reason);
    return reply;
  };
  const talk = {
    session,
    send,
    reason: '',
    /** Starts a turn. Resolves to the reason if it is blocked. */
    async say(prompt) {
      turn++;
      const command_name = agent === 'claude-code' && /^\/(\S+)/.exec(prompt)?.[1];
      const reply =
        (await send('UserPromptSubmit', { prompt })) ??
        (command_name ? await send('UserPromptExpansion', { command_name }) : undefined);
      return reply?.reason;
    },
    async call(tool_name, tool_input, fields = {}) {
      const reply = await send('PreToolUse', { tool_name, tool_input, tool_use_id: `c${++calls}`, ...fields });
      talk.reason = reply?.hookSpecificOutput['permissionDecisionReason'] ?? '';
      return reply?.hookSpecificOutput['permissionDecision'] ?? 'silent';
    },
    bash: (command, fields = {}) => talk.call('Bash', { command }, fields),
    sayYes: () => send('PostToolUse', { tool_use_id: `c${calls}` }),
  };
  return talk;
}

export const codeIn = (text) => /yes-\w{6}/.exec(text)?.[0];
