import type { Context } from '../settings/context.ts';
import type { Manifest } from '../skill/manifest/manifest.ts';

/** Which skills one agent loads. `catalog/` follows its `Loader`: roots give candidates, and each is read. */
export interface AgentCatalog {
  loader(context: Context, options: { plugins: boolean }): Loader | Promise<Loader>;
  /** Where the running agent may have found a skill of this name that no catalog shows. */
  unlisted?(context: Context, name: string): string[];
  /** The names of the skills that a subagent's definition loads into it as it starts. */
  preloadedBy?(context: Context, definition: string): string[];
}

/** How one agent loads skills. */
export interface Loader {
  /** Strongest first. */
  roots: Root[];
  candidates(root: Root): FoundFolder[];
  /** Stands in for reading the SKILL.md in a folder, whose links are resolved. */
  manifestIn?: (folder: string) => Manifest | undefined;
  read(candidate: FoundFolder, manifest: Manifest): SkillReading;
  /** Set if the agent loads every skill of one name; this is then their warning. */
  clashWarning?: (name: string, strongest: string) => string;
  /** A skill's name is its manifest's alone, so a folder of that name tells nothing. */
  namedByManifest?: boolean;
  /** With a `clashWarning`: it loads just one of them, so copies with the same text need no warning. */
  picksAtRandom?: boolean;
  budget?: number;
  /** Where `provision` keeps account skills. */
  accountFolder?: string;
  /** Set where Skillmoat, not an agent, settles which skill of a name wins. */
  isShared?: boolean;
}

/** `bundled` skills ship with Skillmoat, `system` ones with the agent, and `enterprise` ones come from an administrator. */
export type SkillOrigin = 'enterprise' | 'project' | 'user' | 'plugin' | 'system' | 'bundled';

/** A folder that holds skills. */
export interface Root {
  path: string;
  origin: SkillOrigin;
  /** The plugin whose name comes before those of the skills. */
  plugin?: string;
  /** The folder is itself one skill. */
  single?: boolean;
}

/** A folder that is meant as a skill. */
export interface FoundFolder {
  root: Root;
  path: string;
  /** With links resolved, where finding it showed that. */
  realPath?: string;
  /** Why the agent does not even read it. */
  unseen?: string;
}

/** What an agent makes of one SKILL.md. */
export interface SkillReading {
  name: string;
  aliases?: string[];
  description?: string;
  warnings?: string[];
  awaitsFiles?: string;
  modelInvocable?: boolean;
  userInvocable?: boolean;
  rejected?: string;
  disabled?: string;
  /** What the model is shown of it in every conversation. */
  listing: string;
}

/** Where skills are installed: one project, or the user's home. */
export interface SkillsRoot {
  kind: 'project' | 'global';
  /** The project or home folder, with links resolved. */
  root: string;
  /** `.agents/skills`, which holds the one copy that other agents link to. */
  sharedFolder: string;
}
