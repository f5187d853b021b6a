import type { AdapterId } from '../../agents/registry.ts';
import type { ActiveSkill } from '../../grant/decision/active-skill.ts';
import type { Policy } from '../../policy/policy.ts';

/** What an activation found out. The conversation keeps it, so that a decision reads neither the lock nor the skill. */
export interface Snapshot extends Omit<ActiveSkill, 'turn'> {
  /** Names this machine's record of the skill. */
  id: string;
  digest: string;
  /** A hand-written skill's `allowed-tools` when it was activated. Editing the file afterwards widens nothing. */
  declared?: string[];
  /** The agent runs it in a subagent of its own. */
  forks?: boolean;
  /** By their paths. This and `policy` are absent from what release 0.1.0 kept, which is looked up again. */
  scripts?: Record<string, ScannedScript>;
  /** The layers that forbid capabilities, and how to tell that any layer has changed. */
  policy?: { forbidding: Policy; files: string[]; stamp: string };
}

export interface ScannedScript {
  sha256: string;
  parsed: boolean;
  /** Its `act`, `host`, `read` and `write` capabilities, as `kind:value`. */
  acts: string[];
  /** Why its review does not approve it. It completes "its script PATH, which ...". */
  concern?: string;
  /** Where it really is, if it is a link. */
  real?: string;
}

/** The ways in which an event refers to skills. */
export interface SkillReferences {
  agent: AdapterId;
  names?: string[];
  /** Folders whose SKILL.md is read. One that no agent loads is no skill, unless it is `certain`. */
  folders?: string[];
  certain?: boolean;
  /** A name in the catalog that `skillmoat mcp` serves. */
  served?: string;
  /** A kind of subagent, whose definition may preload skills. */
  subagent?: string;
}

export interface Activation {
  /** The skill's text, where the agent will not load it by itself. */
  withheldText?: string;
  skill: Snapshot;
  /** Why it must not be activated, and what would mend that. */
  refusal?: string;
  /** It runs code as it loads, before any hook could ask about added files. */
  autoruns: boolean;
}
