import { originOf } from '../../agents/formats/hook-json.ts';
import { adapterOf, adapters } from '../../agents/registry.ts';
import { messageOf } from '../../error.ts';
import { readText } from '../../files/read.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { asText, mappingOf } from '../../text/record.ts';
import { handleEvent } from './handle-event.ts';

/** A message of Skillmoat's own, the same for every agent. `docs/reference/hook.md` describes it. */
const activationMessage = 'SkillmoatActivation';

/** Exit code 2 blocks these. At the end of a turn it would make the agent go on instead. */
const blockable = ['prompt', 'typed-skill', 'load-command', 'tool-call'];

export interface HookResult {
  /** For standard output. It never holds an "allow". */
  reply?: Record<string, unknown>;
  /** Why the guard could not decide, and the exit code that makes the agent refuse where it can. */
  failure?: { reason: string; exitCode: 1 | 2 };
}

/** Turns an agent's input into an event, and the guard's decision into that agent's answer. It never throws. */
export async function replyTo(
  agent: string,
  text: string,
  env: Environment,
  contextIn: (folder: string | undefined) => Context,
): Promise<HookResult> {
  let stage = 'tool-call';
  let deny: ((reason: string) => Record<string, unknown>) | undefined;
  try {
    const adapter = adapterOf(agent);
    const input = mappingOf(JSON.parse(text.trim()));
    if (input.hook_event_name === activationMessage) {
      stage = activationMessage;
      const { session, cwd } = originOf(input);
      const { activateFolder } = await import('./handlers.ts');
      const reason = await activateFolder(contextIn(cwd), adapter, session, asText(input.folder), {
        byModel: input.by === 'model',
        args: asText(input.arguments),
      });
      return { reply: reason ? { ok: false, reason } : { ok: true } };
    }
    // An agent that borrows these hooks is decided on by its own, if the user asked for those.
    if (adapters.some(({ hook: { guest } }) => guest?.hosts.includes(agent) && guest.recognises(input, env))) return {};
    const event = adapter.hook.read(input, env, readText);
    if (!event) return {};
    stage = event.type;
    if (adapter.hook.needsFailureAsAnswer) deny = (reason) => adapter.hook.answer(event, { verdict: 'deny', reason });
    const decision = await handleEvent(contextIn(event.startedIn), adapter, event);
    return { reply: decision && adapter.hook.answer(event, { ...decision, reason: `Skillmoat: ${decision.reason}` }) };
  } catch (error) {
    const hint = error instanceof Error && 'hint' in error && typeof error.hint === 'string' ? `; ${error.hint}` : '';
    const reason = `Skillmoat's guard failed, so it refuses: ${messageOf(error)}${hint}`;
    if (stage === activationMessage) return { reply: { ok: false, reason } };
    if (deny && blockable.includes(stage)) return { reply: deny(reason) };
    return { failure: { reason, exitCode: blockable.includes(stage) ? 2 : 1 } };
  }
}
