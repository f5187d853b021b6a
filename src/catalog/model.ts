import { basename } from 'node:path';
import type { SkillOrigin } from '../agents/loader.ts';
import type { Manifest } from '../skill/manifest/manifest.ts';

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
  origin: SkillOrigin;
  plugin?: string;
  /** Set on a skill that `provision` put here. */
  fromAccount?: true;
  /** Set if it reaches Claude Code over the bridge: `instead` of a skill of Claude Code's own, or `beside` them. */
  bridged?: 'beside' | 'instead';
  /** An `unread` skill is in a folder that the agent does not look in. Only `explainCatalog` lists those. */
  status: 'loaded' | 'shadowed' | 'disabled' | 'rejected' | 'unread';
  /** Set on a bridged skill that is shadowed by a command of the agent itself. */
  builtIn?: true;
  /** Why it is not loaded. */
  reason?: string;
  /** What goes wrong although it loads. */
  warnings: string[];
  /** That one of them which says that the agent also loads another skill of this name. */
  clash?: string;
  /** The folders of the skills of this name that it wins over. */
  shadows: string[];
  /** Set on a shadowed skill whose SKILL.md says the same as the winner's. */
  sameAsWinner?: boolean;
  /** The patterns of the files of which the agent must touch one before it knows the skill. */
  awaitsFiles?: string;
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
  /** Those that are shadowed, disabled, rejected or unread. */
  excluded: CatalogSkill[];
  /** What the listing of all loaded skills costs, and the agent's limit where that is known. */
  tokens: number;
  budget?: number;
}

/** A token is about four characters of English, or one of most other scripts. */
export function estimateTokens(text: string): number {
  return Math.ceil((text.length + (Buffer.byteLength(text) - text.length) * 1.5) / 4);
}

/** Every name by which policy may bar a skill. */
export function namesOf({ name, aliases, realPath }: CatalogSkill): string[] {
  return [name, ...aliases, basename(realPath)];
}
