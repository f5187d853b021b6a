import type { AgentAccount, AgentLaunch, StreamEntry, StreamReader, ToldDenial } from '../../agents/headless.ts';
import { lineCutter } from '../../files/lines.ts';
import type { RunUsage } from '../../protocol/run.ts';
import { runMarker } from '../../run/environment.ts';
import { startAgent } from '../../run/supervisor/agent-process.ts';
import type { Context } from '../../settings/context.ts';
import { count } from '../../text/wording.ts';

/** What whoever pays for the runs knows of one, and may do to it. */
export interface Meter {
  signal: AbortSignal;
  /** The most that it may cost. */
  capUsd: number | undefined;
  /** Takes what it has spent so far. */
  note(usage: RunUsage): void;
}

export interface AgentStart {
  /** Its folder and environment. */
  context: Context;
  /** The program, after any that encloses it. */
  words: string[];
  launch: AgentLaunch;
  reader: StreamReader;
  timeoutMinutes: number;
  meter: Meter;
  /** Says why the agent need not or must not go on, if so. `enough` is no failure. */
  watch: (account: AgentAccount, entries: StreamEntry[]) => 'enough' | { failure: string } | undefined;
}

export interface AgentEnding extends Omit<AgentAccount, 'failure'> {
  /** Why it cannot be judged. */
  error: string | undefined;
  durationMs: number;
}

const watchEveryMs = 50;

/** Runs an agent until it ends or is stopped. When this returns, nothing that it started is left. */
export async function driveAgent({
  context,
  words,
  launch,
  reader,
  timeoutMinutes,
  meter,
  watch,
}: AgentStart): Promise<AgentEnding> {
  const { cwd } = context;
  const env = { ...context.env, ...launch.env, PWD: cwd, [runMarker]: cwd };
  const started = performance.now();
  const agent = await startAgent([...words, ...launch.args], launch.prompt, cwd, env);
  const { child } = agent;

  const stop = new AbortController();
  const denials: ToldDenial[] = [];
  let entries: StreamEntry[] = [];
  const look = () => {
    const account = reader.account();
    denials.push(...account.denials);
    meter.note(account.usage);
    const reason = account.isFatal ? { failure: account.failure } : watch(account, entries);
    entries = [];
    if (reason) stop.abort(reason);
    else if (meter.signal.aborted) stop.abort({ failure: 'it was stopped' });
    else if (performance.now() - started > timeoutMinutes * 60_000)
      stop.abort({ failure: `it timed out after ${count(timeoutMinutes, 'minute')}` });
    return account;
  };
  const cut = lineCutter();
  const hear = (chunk: Buffer) => entries.push(...cut(chunk).flatMap((line) => reader.hear(line)));
  child.stdout.on('data', hear);
  const timer = setInterval(look, watchEveryMs);

  await agent.untilExitOr(stop.signal);
  const durationMs = Math.round(performance.now() - started);
  clearInterval(timer);
  const stopped = stop.signal.reason as ReturnType<typeof watch>;
  await agent.killAll();
  hear(Buffer.from('\n'));

  const { failure, ...account } = look();
  const ending = { ...account, denials, durationMs };
  const verdict = stopped ?? watch({ ...account, failure, underWay: account.underWay || account.finished }, []);
  if (verdict === 'enough') return { ...ending, error: undefined };
  const lastWords = agent.lastWords();
  const how = child.signalCode ? `was killed by ${child.signalCode}` : `exited ${child.exitCode}`;
  const crash =
    child.exitCode === 0 && account.finished ? undefined : `the agent ${how}${lastWords && `: ${lastWords}`}`;
  return { ...ending, error: stopped ? verdict?.failure : (failure ?? crash ?? verdict?.failure) };
}
