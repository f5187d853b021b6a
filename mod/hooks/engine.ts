/** The part of Claude Code's interface for mods that the bridge uses. The tests hold it against the real program. */

export interface Engine {
  plugin: { root: string };
  session: {
    id(): Promise<string>;
  };
  command: {
    list(): Promise<{ name: string; source: string }[]>;
    register(command: { name: string; description: string; argumentHint?: string }): Promise<Registration>;
  };
  prompt: { submit(prompt: { text: string; asUser: true; consent?: string }): Promise<unknown> };
  tool: { check(call: { tool: string; input: object }): Promise<{ decision: string; rule?: string }> };
  process: {
    run(argv: string[], init: { stdin: string }): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  };
  fs: {
    write(path: string, text: string): Promise<unknown>;
    read(path: string): Promise<string>;
    stat(path: string): Promise<{ mtimeMs: number }>;
  };
  clock: { every(ms: number, action: () => void): unknown };
  ui: { log(text: string): void; invalidate(event: 'prompt.context'): void };
}

export interface Registration {
  dispose(): Promise<void>;
}

type Spawn = { prompt: string; subagentType: string; model?: string; background: boolean };

/** One request to the model. The main conversation has no `agentId`. */
type Step = { model: string; agentId?: string };

type Blocks = { blocks: readonly { name: string; text: string }[] };

/** Each event's input and answer. */
interface Events {
  'session.start': [{ cwd: string; isInteractive: boolean }, unknown];
  'prompt.context': [Blocks, Blocks];
  'prompt.submit': [
    { text: string; command?: { name: string }; context?: readonly string[] },
    { text?: string; drop?: string },
  ];
  'prompt.attachment': [{ type: string }, { text: string | null }];
  'skill.prompt': [{ skill: string }, { text: string }];
  'command.run': [{ command: string; args: string }, { text?: string; context?: string[]; exitCode?: number }];
  'tool.call': [
    { tool: string; skill: string; args?: string; agentId?: string },
    { deny: string } | { result: unknown; context?: string[] },
  ];
  'agent.spawn': [Spawn, { deny?: string }];
  'turn.complete': [{ agentId?: string }, unknown];
}

type Hook<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: (event: Events[Name][0]) => Promise<Events[Name][1]>,
) => Events[Name][1] | Promise<Events[Name][1]>;

export interface On {
  (name: 'turn.step', hook: ($: Engine, event: Step, next: (event: Step) => AsyncGenerator) => AsyncGenerator): unknown;
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): unknown;
  <Name extends keyof Events>(name: Name, matcher: Partial<Events[Name][0]>, hook: Hook<Name>): unknown;
}
