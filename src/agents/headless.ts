import type { PermissionMode, RunDenial, RunLogEntry, RunUsage, SkillRole } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';
import type { Prices } from './spending.ts';

/** How an agent works on a task with nobody there. */
export interface Headless {
  /** Matches a persona's `provider` that means this agent. */
  providers: RegExp;
  /** It tells its cost and stops at a cap. Otherwise the run does both, from the user's prices. */
  capsOwnCost: boolean;
  /** Modes, besides `plan`, in which it cannot write. */
  readOnlyModes: PermissionMode[];
  /**
   * Its rules name a program and not its arguments, so the guard must keep a script's interpreter to the scripts.
   * That is left to the user where a profile's arguments match `ownRules`.
   */
  permitsByProgram?: { ownRules: RegExp };
  ownFiles: OwnFiles;
  /** The variables that it needs, by name or pattern, given its environment and the text of a file in its folder. */
  variables(env: Record<string, string | undefined>, read: (name: string) => string): string[];
  /** The arguments that start it on a terminal with a first prompt. By default the prompt alone. */
  promptArgs?(prompt: string): string[];
  command(): Promise<HeadlessCommand>;
  evaluation(): Promise<EvaluationCommand>;
}

/**
 * What an evaluation needs besides a run's command. Each context has the agent's working folder, which is in no git
 * repository, and its environment. The output is read by `readStream`. Which skills loaded and which tools were called
 * is taken from the guard's record, so every such event must reach the hook.
 */
export interface EvaluationCommand {
  /**
   * As `prepare`, with an empty briefing. An `invoked` skill is loaded as in a run. Without one the prompt is the task's
   * `arguments` word for word, and the model learns of the task's skills only from the agent's own list of skills. It is
   * shown none of `hidden`, though one of the task's may share a name with one. Nothing of the user's may be changed for
   * that. The `arguments` are a stranger's, so they must not make the agent attach a file from outside the folder.
   */
  trial(context: Context, task: HeadlessTask, hidden: HiddenSkill[]): Promise<AgentLaunch>;
  /** One reply to a prompt, with no tools, skills or MCP servers. It is not guarded. */
  question(context: Context, question: AgentQuestion): Promise<AgentLaunch>;
}

/** A skill of the agent's catalog. */
export interface HiddenSkill {
  name: string;
  /** Its folder, as the agent finds it. */
  path: string;
  plugin?: string;
  /** Set if it reaches the agent over the bridge. */
  bridged?: string;
}

export interface AgentQuestion extends Pick<HeadlessTask, 'model' | 'profileArgs'> {
  program: string;
  prompt: string;
}

export interface AgentLaunch {
  args: string[];
  /** For standard input. */
  prompt: string;
  /** The conversation's id, where `args` choose it. It is for `readStream`. */
  session?: string;
  env?: Record<string, string>;
  /** For `readStream`, if the agent knows the task's skills by other names than in a run. */
  skills?: TaskSkill[];
}

/** What is in the agent's own folder, for an enclosed run's stand-in of it. */
export interface OwnFiles {
  transcripts: string;
  /** The agent refreshes it, and the old token then stops working. */
  signIn: string;
  /** Matches what it keeps of other conversations, and the folders that it must be able to write. */
  workingState: RegExp;
  /** Settings that it writes beside its folder, in the user's home. */
  inHome: string[];
  /** Further folders of its own, the first of which holds `transcripts` and `signIn`. All get a stand-in. */
  apart?: (env: Record<string, string | undefined>, home: string) => string[];
}

export interface HeadlessCommand {
  /** Makes the run's skills loadable, and words the task. The prompt goes to standard input. */
  prepare(task: HeadlessTask, context: Context): Promise<AgentLaunch>;
  /** Takes back what `prepare`, or the agent as it started, put in the worktree. */
  unmount?(worktree: string, mount: string): void;
  /** If the agent did not load the invoked skill, its account must have a `failure`. */
  readStream(run: StreamSource): StreamReader;
}

export interface StreamSource {
  skills: TaskSkill[];
  model: string | undefined;
  /** The agent's own folder, which holds its transcripts. */
  agentHome: string;
  prices: Prices;
  /** The launch's or, for an agent that has ended unheard, that of an earlier account. Its transcripts are read. */
  session?: string;
}

export interface HeadlessTask {
  worktree: string;
  /** Holds a copy of each of the run's skills, as `skills/<name>`. */
  mount: string;
  skills: TaskSkill[];
  /** The invoked skill's, or else the task. */
  arguments: string;
  model: string | undefined;
  permissionMode: PermissionMode;
  maxCostUsd: number | undefined;
  /**
   * What the agent must be told besides its task or invoked skill: the persona, the whole text of each mentioned skill,
   * and the other skills at hand. It may be empty. `refer` says how this agent loads one of those.
   */
  briefing(refer: (skill: TaskSkill) => string): string;
  /** The invoked skill's text with its arguments, for the prompt of an agent that cannot be made to load it. */
  invokedText(): string;
  /** The `allowed-tools` of the invoked and mentioned skills, and those granted besides, for an agent that approves a typed skill's in advance. */
  declaredTools: string[];
  /** The exact names of the skills that policy keeps from running, or that are switched off for the agent. */
  barredSkills(): Promise<string[]>;
  /** The beginnings of the command lines that run the approved scripts. */
  permittedCommands: string[];
  profileArgs: string[];
  /** The arguments that put the guard in force. They go last. */
  guardArgs: string[];
  /** The variables that go with them. */
  guardEnv: Record<string, string>;
}

export interface TaskSkill {
  name: string;
  description: string;
  via: SkillRole;
  folder: string;
  /** Its folder's name in the mount, unless the agent loads it from where it is. */
  mountedAs?: string;
  /** The project's plugin that holds it, which an agent would not load in a worktree that nobody has trusted. */
  pluginFolder?: string;
  /** Folders outside it that it reads its packages from. */
  dependencies: string[];
}

export type StreamEntry = Pick<RunLogEntry, 'type' | 'text'>;

/** Makes sense of an agent's stream of events, keeping only totals. */
export interface StreamReader {
  /** Whether a recent line was the call of this id. Absent where the stream does not use the guard's ids. */
  hasHeard?(id: string): boolean;
  /** Takes the denials that the next account would have. */
  takeDenials?(): ToldDenial[];
  /** Takes one line of output and returns what the log should show of it. */
  hear(line: string): StreamEntry[];
  account(): AgentAccount;
}

/** What an agent has told so far. Its exit code says little: see `failure`. */
export interface AgentAccount {
  /** Whether the agent is past the point by which the guard's hook must have reported. */
  underWay: boolean;
  /** Whether the agent said that its turn was over. */
  finished: boolean;
  failure: string | undefined;
  /** Whether the failure is certain, so that the agent should not work on. */
  isFatal: boolean;
  /** The last text, which is the final one once it has finished. */
  report: string;
  model: string | undefined;
  /** The agent's id for the conversation. */
  session: string | undefined;
  /** With what its subagents spent. */
  usage: RunUsage;
  /** Those since the last call. */
  denials: ToldDenial[];
}

export interface ToldDenial extends RunDenial {
  /** The same for the agent's word of a denial and the guard's. */
  id: string;
}
