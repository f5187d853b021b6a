import type { RunDenial, RuntimeId, RunUsage } from '../../protocol/run.ts';
import type { Context } from '../../settings/context.ts';
import type { LogEvent } from '../log.ts';
import type { Plan } from '../plan/plan.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';

/** Where one run's agent works. */
interface Site {
  /** With the agent's working folder and environment. */
  context: Context;
  plan: Plan;
  /** Holds a copy of each of the run's skills, as `skills/<name>`. */
  mount: string;
  /** The beginnings of the command lines that run the approved scripts. */
  permittedCommands: string[];
  /** The arguments that put the guard in force. They go last. */
  guardArgs: string[];
}

/** What differs between the agents. */
export interface Runtime {
  /** Makes the run's skills loadable, and words the task. The prompt goes to standard input. */
  prepare(site: Site): Promise<{ args: string[]; prompt: string }>;
  /** Takes back what `prepare` put in the worktree. */
  unmount?(plan: Plan): void;
  listen(plan: Plan): Listener;
}

/** Makes sense of an agent's stream of events, keeping only totals. */
export interface Listener {
  /** Whether a recent line was the call of this id. Absent where the stream does not use the guard's ids. */
  hasHeard?(id: string): boolean;
  /** Takes the denials that the next account would have. */
  takeDenials?(): Denial[];
  /** Takes one line of output and returns what the log should show of it. */
  hear(line: string): LogEvent[];
  account(): Account;
}

/** What an agent has told so far. Its exit code says little: see `failure`. */
export interface Account {
  /** Whether the agent is past the point by which the guard's hook must have reported. */
  underWay: boolean;
  /** Whether the agent said that its turn was over. */
  finished: boolean;
  failure: string | undefined;
  /** Whether the failure is certain, so that the agent should not work on. */
  hopeless: boolean;
  /** The last text, which is the final one once it has finished. */
  report: string;
  model: string | undefined;
  usage: RunUsage;
  /** Those since the last call. */
  denials: Denial[];
}

export interface Denial extends RunDenial {
  /** The same for the agent's word of a denial and the guard's. */
  id: string;
}

export const runtimes: Record<RuntimeId, Runtime> = { 'claude-code': claudeCode, codex };
