import type { Context, Environment } from '../settings/context.ts';

/** How the guard's hook gets into one agent. A `launcher` takes the agent's id as its argument and an event as input. */
export interface HookSetup {
  /** Adds our hooks, or takes them out if there is no `launcher`. Resolves to whether the file changed. */
  register(context: Context, place: HookPlace, launcher: string | undefined, dryRun?: boolean): Promise<boolean>;
  /** What keeps hooks that are registered from running in the working folder. */
  problems(context: Context, place: HookPlace): Promise<GuardProblem[]>;
  /** Further `gaps`, which the settings of the working folder open. */
  gaps?(context: Context): Promise<string[]>;
  /** For an agent that runs a user's hooks only once they are trusted: records that, for ours alone. */
  trust?(context: Context, launcher: string): Promise<void>;
  /** Puts the hooks in force for one process, whatever the repository's settings say. Absent if it is never started. */
  forRun?(context: Context, run: HookedRun): Promise<RunHooks>;
}

export interface HookPlace {
  file: string;
  /** The file is the administrator's. */
  managed: boolean;
}

export interface GuardProblem {
  reason: string;
  hint: string;
}

/** The context that goes with it has the agent's working folder and environment. */
export interface HookedRun {
  id: string;
  launcher: string;
  /** Not yet made. The agent can write in it, and it is deleted when the run ends. */
  folder: string;
  /** Nobody is at the agent's terminal. */
  headless: boolean;
  /** It has one new conversation, and the guard's state ends with it, so no hook is needed for its start or end. */
  throwaway?: boolean;
  /** The agent's path, if it is not the one on PATH. */
  program?: string;
  /** Variables that the repository's settings must not change. */
  fixedEnv: Environment;
  /** Folders outside the project that the agent may read without asking. */
  readable: string[];
  /** The first words of commands that bring their own sandbox, and that nobody is there to approve. */
  sandboxedCommands: string[][];
}

export interface RunHooks {
  args: string[];
  env?: Record<string, string>;
  /** To be written before the agent starts, and deleted when the run ends. */
  file?: { path: string; text: string };
}

/** What the agent shows when something that the hook needs is gone. Skillmoat itself may be gone too, hence `npx`. */
export function cannotStart(missing: string, managed: boolean): string {
  const command = (word: string) =>
    `${managed ? 'sudo ' : ''}npx skillmoat guard ${word}${managed ? ' --managed' : ''}`;
  return `The Skillmoat guard refuses everything because ${missing} is missing. In a terminal, run "${command('on')}" to repair it, or "${command('off')}" to remove it.`;
}
