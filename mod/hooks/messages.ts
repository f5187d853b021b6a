/** What the mod and its program, `src/bridge/program.ts`, say to each other. */

export interface BridgeOptions {
  projectSkills: boolean;
  userSkills: boolean;
  registerCommands: boolean;
  injectCatalog: boolean;
  interceptSkillTool: boolean;
  preferClaudeSkills: boolean;
}

export interface ListRequest {
  type: 'list';
  options: BridgeOptions;
  /** Skills that the model has been told of, which the answer's text leaves out. */
  announced?: string[];
  /** Only a terminal has commands to register. */
  withCommands?: boolean;
  /** Of very many skills, read only as many as the model is told of. */
  brief?: boolean;
}

export interface BridgedSkill {
  name: string;
  aliases: string[];
  /** What to register, if the user may start it. */
  command?: { description: string; argumentHint?: string };
  /** Set if Claude Code has a skill of this name, which `preferClaudeSkills: false` takes over. */
  takesOver?: boolean;
}

export interface Listing {
  skills: BridgedSkill[];
  /** The user's skills whose names Claude Code is known to have built in. */
  builtIn: string[];
  /** The names of the folders that a brief listing did not read. */
  unread: string[];
  /** For the model. Empty if there is nothing to tell. */
  text: string;
  /** The folders to watch for new skills. */
  roots: string[];
  /** Each file or folder that went into it, and when that last changed, in whole milliseconds: 0 if it is not there. */
  stamps: [path: string, time: number][];
}

export interface ActivateRequest {
  type: 'activate';
  options: BridgeOptions;
  name: string;
  args: string;
  by: 'user' | 'model';
  sessionId: string;
  /** Set when the subagent of a skill with `context: fork` starts. */
  inSubagent?: boolean;
}

export interface Activated {
  text: string;
  /** The model that the skill asks for. */
  model?: string;
  /** For the user: what of the skill has no effect. */
  notice?: string;
  /** Set if nothing has started yet: `text` asks the model for a subagent of this type, with this prompt. */
  subagent?: { type: string; prompt: string };
  refusal?: undefined;
}

export type Activation = Activated | { refusal: string };
