import type { ManifestProblem } from '../skill/manifest/problem.ts';
import type { Headless } from './headless.ts';
import type { HookDialect, ShellLanguage } from './hook-events.ts';
import type { AgentCatalog } from './loader.ts';
import type { HookSetup } from './setup.ts';
import type { Switches } from './switches.ts';

/**
 * All that Skillmoat knows of an agent that it drives. Each has a folder here, and a line in `registry.ts`.
 *
 * The hook and the pages bundle every `adapter.ts`, so it and its `hook` import nothing of Node's. The larger parts are
 * loaded on demand, and left out of those bundles.
 */
export interface Adapter<Id extends string = string> {
  /** As in the table of agents, if skills can be installed for it. */
  id: Id;
  name: string;
  /** The command that starts it. */
  program: string;
  /** Its guard was built without running it. So it is switched on only by name, and is untried until the hook hears from it. */
  onlyByName?: boolean;
  home: AgentFolder;
  /** Where an administrator's settings are, and Skillmoat's variable that moves them. `undefined` if it has no such hooks. */
  machine: { linux: string; darwin: string; win32: string; variable: string } | undefined;
  /** The files that take the guard's hooks, in `home` and in `machine`. */
  hookFiles: { user: string; machine?: string };
  offSwitches: OffSwitches;
  windows: WindowsHabits;
  /** A variable that gives it a temp folder apart from the system's. */
  tempVariable?: string;
  /** Where it keeps a conversation's own plans and tool results, given its own folder, the user's and the temp folder. */
  noteFolders(places: { home: string; user: string; temp: string; userId: number; transcript?: string }): string[];
  /** Set for commands that run in a sandbox of the agent's own, which cannot hold ours. */
  sandboxVariable?: string;
  /** Set for all that it starts. A run must not inherit it, or the agent takes itself for part of that conversation. */
  nestingVariable?: string;
  hook: HookDialect;
  setup(): Promise<HookSetup>;
  catalog(): Promise<AgentCatalog>;
  /** Why it would pass over a skill in this folder, given with forward slashes. */
  whyMisplaced(folder: string): string | undefined;
  /** What it does with a SKILL.md that has such a problem, for warnings: `effect` follows its name. */
  faultyManifest?: { when: (problem: ManifestProblem) => boolean; effect: string };
  /** It cuts a skill's `description` and `when_to_use` at this many characters. */
  longestListing?: number;
  /** Of two skills with one name, it loads the user's and not the project's. */
  userSkillsWin: boolean;
  /** The bridge can bring it the skills of `.agents/skills`. */
  takesBridge: boolean;
  /** `undefined` if its settings cannot switch off one skill. */
  switches: Switches | undefined;
  /** `undefined` if it cannot be started for a run. */
  headless: Headless | undefined;
}

/** An agent's own folder. */
export interface AgentFolder {
  /** Its name in a project, and in the user's home unless `inHome` gives another path there. */
  folder: string;
  inHome?: string;
  /** Moves the user's folder. If `inVariable` is set, the folder has that name inside the one that the variable gives. */
  variable?: string;
  inVariable?: string;
  /** Folders in a project's that the sandbox's library mounts over, which it cannot make once that is read-only. */
  mountPoints?: string[];
}

export type WindowsShell = 'powershell' | 'cmd' | 'git-bash';

/** The shells that an agent uses on Windows. Elsewhere its hooks run in `sh`, and its shell tool is read as bash. */
export interface WindowsHabits {
  /** It runs a hook's command in the first of these that is installed. None if a plugin starts the launcher. */
  hookShells: WindowsShell[];
  /** The language of a shell call for which `hook.read` names none. */
  toolShell: ShellLanguage;
}

/** What can switch the guard off in an agent, besides a change to the `hookFiles`. */
export interface OffSwitches {
  /** The ways to start it in which the hook hears of no call, which no file shows. `guard status` lists them. */
  gaps?: string[];
  /** Further files that the guard depends on, in the user's `home`. */
  userFiles: string[];
  /** Files in a project's `projectFolder`, by default `home.folder`, that can hold a `setting`. */
  projectFiles: string[];
  projectFolder?: string;
  setting: RegExp;
  /** On the agent's command line. */
  flag?: RegExp;
}
