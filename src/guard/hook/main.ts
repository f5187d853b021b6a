import { readFileSync, writeSync } from 'node:fs';
import { createContext, type Environment } from '../../settings/context.ts';
import { replyTo, type HookResult } from './reply.ts';

export { activationChunks } from '../skills/activator.ts';

/** Under the time-out of any agent's hook, since some agents run a call whose hook has timed out. */
const longestWaitMs = 100_000;

/** `hook.cjs AGENT`: one event on standard input, and the answer, if there is one, on standard output. */
export async function main(): Promise<void> {
  // Until the guard has decided, any end is a refusal.
  process.exitCode = 2;
  // This runs only once the decision has to wait for something. Most never do, and so need none of Node's timers.
  void Promise.resolve().then(() => process.nextTick(limitWait));
  try {
    const agent = process.argv[2] ?? 'an agent that is not named';
    const { reply, failure } = await answer(agent, readFileSync(0, 'utf8'), process.env);
    if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
    if (failure) writeSync(2, `${failure.reason}\n`);
    process.exit(failure?.exitCode ?? 0);
  } catch (error) {
    writeSync(2, `Skillmoat's guard failed, so it refuses: ${String(error)}\n`);
  }
}

export function answer(agent: string, event: string, env: Environment): Promise<HookResult> {
  return replyTo(agent, event, env, (cwd) => createContext({ cwd, env }));
}

function limitWait(): void {
  setTimeout(() => {
    writeSync(2, "Skillmoat's guard could not decide in time, so it refuses.\n");
    process.exit(2);
  }, longestWaitMs).unref();
}
