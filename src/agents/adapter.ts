import type { HookDialect } from './hook-events.ts';

/** All that Skillmoat knows of an agent that it drives. Each has a folder here, and a line in `registry.ts`. */
export interface Adapter {
  /** As in the table of agents, if skills can be installed for it. */
  id: string;
  /** The command that starts it. */
  program: string;
  /** Its own folder, relative to the user's home, and the variable that moves it. */
  home: { folder: string; variable: string };
  hook: HookDialect;
}
