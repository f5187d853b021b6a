import type { Manifest } from '../skill/manifest/manifest.ts';

/** `bundled` skills ship with Skillmoat, `system` ones with the agent, and `enterprise` ones come from an administrator. */
export type Origin = 'enterprise' | 'project' | 'user' | 'plugin' | 'system' | 'bundled';

/** A folder that holds skills. */
export interface Root {
  path: string;
  origin: Origin;
  /** The plugin whose name comes before those of the skills. */
  plugin?: string;
  /** The folder is itself one skill. */
  single?: boolean;
}

/** A folder that is meant as a skill. */
export interface Candidate {
  root: Root;
  path: string;
  /** With links resolved, where finding it showed that. */
  realPath?: string;
  /** Why the agent does not even read it. */
  unseen?: string;
}

export interface CatalogSkill {
  /** What the agent calls it. A plugin's skill is `plugin:name`. */
  name: string;
  /** Other names that invoke it. */
  aliases: string[];
  description: string;
  /** The skill's folder, as the agent finds it. */
  path: string;
  /** The same with links resolved. */
  realPath: string;
  origin: Origin;
  plugin?: string;
  /** Set if it reaches Claude Code over the bridge: `instead` of a skill of Claude Code's own, or `beside` them. */
  bridged?: 'beside' | 'instead';
  status: 'loaded' | 'shadowed' | 'disabled' | 'rejected';
  /** Why it is not loaded. */
  reason?: string;
  /** What goes wrong although it loads. */
  warnings: string[];
  /** The folders of the skills of this name that it wins over. */
  shadows: string[];
  /** Set on a shadowed skill whose SKILL.md says the same as the winner's. */
  sameAsWinner?: boolean;
  modelInvocable: boolean;
  userInvocable: boolean;
  /** Estimates: `listing` is spent in every conversation, `body` each time the skill is used. */
  tokens: { listing: number; body: number };
  manifest: Manifest;
}

/** The skills that load in one place. */
export interface Catalog {
  /** Absent for the catalog that runs, the bridge and MCP share. */
  agent?: string;
  /** Those that load, strongest origin first. */
  skills: CatalogSkill[];
  /** Those that are shadowed, disabled or rejected. */
  excluded: CatalogSkill[];
  /** What the listing of all loaded skills costs, and the agent's limit where that is known. */
  tokens: number;
  budget?: number;
}

/** What an agent makes of one SKILL.md. */
export interface Reading extends Pick<CatalogSkill, 'name'>, Partial<Pick<CatalogSkill, Optional>> {
  rejected?: string;
  disabled?: string;
  /** What the model is shown of it in every conversation. */
  listing: string;
}

type Optional = 'aliases' | 'description' | 'warnings' | 'modelInvocable' | 'userInvocable';

/** How one agent loads skills. */
export interface Loader {
  /** Strongest first. */
  roots: Root[];
  candidates(root: Root): Candidate[];
  /** Stands in for reading the SKILL.md in a folder, whose links are resolved. */
  manifestIn?: (folder: string) => Manifest | undefined;
  read(candidate: Candidate, manifest: Manifest): Reading;
  /** Set if the agent loads every skill of one name; this is then their warning. */
  clashWarning?: (name: string) => string;
  budget?: number;
}

/** A token is about four characters of English, or one of most other scripts. */
export function estimateTokens(text: string): number {
  return Math.ceil((text.length + (Buffer.byteLength(text) - text.length) * 1.5) / 4);
}
