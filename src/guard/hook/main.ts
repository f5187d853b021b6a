import { readFileSync, writeSync } from 'node:fs';
import { createContext } from '../../settings/context.ts';
import { replyTo } from './reply.ts';

/** Under the time-out of any agent's hook, since some agents run a call whose hook has timed out. */
const longestWaitMs = 100_000;

/** `hook.cjs AGENT`: one event on standard input, and the answer, if there is one, on standard output. */
async function main(): Promise<void> {
  const agent = process.argv[2] ?? 'an agent that is not named';
  const { reply, failure } = await replyTo(agent, readFileSync(0, 'utf8'), process.env, (cwd) =>
    createContext({ cwd }),
  );
  if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
  if (failure) writeSync(2, `${failure.reason}\n`);
  process.exitCode = failure?.exitCode ?? 0;
}

// Until the guard has decided, any end is a refusal.
process.exitCode = 2;
setTimeout(() => {
  writeSync(2, "Skillmoat's guard could not decide in time, so it refuses.\n");
  process.exit(2);
}, longestWaitMs).unref();
main().catch((error: unknown) => writeSync(2, `Skillmoat's guard failed, so it refuses: ${String(error)}\n`));
