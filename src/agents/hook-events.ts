/**
 * What passes between an agent and the guard, in words that fit every agent:
 *
 *   the agent's JSON --HookDialect.read--> HookEvent --guard--> HookDecision --HookDialect.answer--> the agent's JSON
 */
export interface HookDialect {
  /** Whether a hook can have the agent ask its user. If not, a question is a denial. */
  canAsk: boolean;
  /** It has no tool that loads a skill, so reading a SKILL.md is how its model starts one. */
  loadsSkillsByReading: boolean;
  /** A prompt that names two skills at once loads neither. Only such a dialect is asked to answer with a `note`. */
  clashLoadsNone?: boolean;
  /** Only its prompts name a turn, by any text that differs from the last. Every other event belongs to the latest. */
  onlyPromptsNameTurns?: boolean;
  /** A subagent's task comes as a prompt just after its start, and nothing else tells it from a person's. */
  subagentPromptsUnmarked?: boolean;
  /** Exit code 2 would not stop a prompt, and would stop a call without the reason. So a failure is answered as a denial. */
  needsFailureAsAnswer?: boolean;
  /** It also runs the hooks that were written for these agents. Those stay silent if it `recognises` the input as its own. */
  guest?: {
    hosts: string[];
    recognises(input: Record<string, unknown>, env: Record<string, string | undefined>): boolean;
  };
  /** `undefined` for an event that does not concern the guard. It throws if the input is no event at all. */
  read(
    input: Record<string, unknown>,
    env: Record<string, string | undefined>,
    readText: TextReader,
  ): HookEvent | undefined;
  /** What the hook prints. There is no way to say "allow". */
  answer(event: HookEvent, decision: HookDecision): Record<string, unknown>;
  /** In a forked conversation's transcript, the keys whose values name the conversations that it came from. */
  parentKeys: string[];
}

/** For what an agent tells only through a file of its own. */
export type TextReader = (path: string) => string | undefined;

export interface HookDecision {
  /** A `note` lets a prompt through, and gives the model its `reason`. */
  verdict: 'ask' | 'deny' | 'note';
  reason: string;
}

export type HookEvent = EventOrigin & EventDetails;
export type EventOf<Type extends HookEvent['type']> = HookEvent & { type: Type };

export interface EventOrigin {
  session: string;
  /** The folder that the agent was started in. By default the hook's own working folder. */
  startedIn?: string;
  /** Where a call runs, which follows the agent's `cd`. */
  cwd?: string;
  turn?: string;
  /** Set on the events of a subagent. It differs from every turn's id. */
  subagent?: string;
  /** For a subagent whose `session` is its own: the session that started it. The guard then sets `subagent`. */
  parentSession?: string;
  callId?: string;
  /** Where no id is the same before and after a call: its tool and arguments, by which a yes finds its question. */
  callText?: string;
  transcript?: string;
  /**
   * For an agent that would wait for ever on a question that nobody sees: when a person last typed into this
   * conversation, in milliseconds since 1970, or 0. It is asked to ask only if that was after it was started.
   */
  lastTypedAt?: () => number;
}

export type EventDetails =
  /** A conversation that is `continued` has the text of an earlier one, perhaps under a new id. `parents` may be that one. */
  | { type: 'session-start'; how?: 'new' | 'cleared' | 'continued'; parents?: string[] }
  /** The agent itself writes a prompt that `continuesTurn`. The skills that a prompt names load with it. */
  | {
      type: 'prompt';
      text: string;
      continuesTurn: boolean;
      /** The agent has loaded the `manifestPaths` as skills, wherever they are. */
      certain?: boolean;
      skillNames: string[];
      manifestPaths: string[];
      /** Files whose text comes with it. A skill among them is held as one that the model loads, since it may be there to be edited. */
      attached?: string[];
    }
  /** The user typed a skill's name as a command, and none of the skill has run yet. */
  | ({ type: 'typed-skill'; args?: string } & NamedSkill)
  /** A command in a skill's text that the agent runs as it loads the skill. */
  | { type: 'load-command'; call: ToolCall }
  /** Its `definition` may preload skills. Without `parentTurn` it stems from the conversation's latest turn. */
  | { type: 'subagent-start'; definition?: string; parentTurn?: string }
  | { type: 'tool-call'; call: ToolCall }
  | { type: 'tool-done'; tool: string }
  | { type: 'turn-end' };

export interface NamedSkill {
  name: string;
  /** Where the agent tells which skill of that name it loads. */
  folder?: string;
}

export type ToolCall = ToolUse & {
  /** The tool as `allowed-tools` names it. An MCP tool is `mcp__server__tool`. */
  tool: string;
  /** The command line, path, address or name that the call is about. It never holds a file's content. */
  argument: string;
};

export type ShellLanguage = 'bash' | 'powershell';

/** The paths that a call deletes or writes anew, rather than edits. */
type Losses = ReadonlyMap<string, 'delete' | 'overwrite'>;

/** What a call does. Paths are as the model wrote them. */
export type ToolUse =
  /** `language` is for a tool that has one on every system. Without it, the adapter's `windows.toolShell` counts. */
  | { kind: 'shell'; line: string; language?: ShellLanguage }
  /** `read` gives a file's content, `list` only names, and `search` the content of all below a folder. */
  | { kind: 'read' | 'list'; path: string }
  | { kind: 'search'; path: string; morePaths?: string[] }
  /** `rewrite` gives the new text from the old. Where that cannot be told, `patch` is what the call shows of it. */
  | { kind: 'write'; paths: string[]; rewrite?: (before: string) => string; patch?: string; losses?: Losses }
  | { kind: 'fetch'; url: string; moreUrls?: string[] }
  | ({ kind: 'skill' } & NamedSkill)
  | { kind: 'subagent'; definition: string }
  /** A tool whose meaning is not known, with the path and address among its arguments. */
  | { kind: 'other'; input: Record<string, unknown>; path: string; url: string };
