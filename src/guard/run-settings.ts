import type { Grant } from '../grant/grant.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import type { FileHash } from '../skill/digest.ts';
import { guardState } from './folders.ts';
import { readStored } from './stored.ts';

/** A skill that is mounted for one run. Whoever starts the run has vetted it and had its grant approved. */
export interface RunSkill {
  /** It also answers to `ANY-PLUGIN:name`. */
  name: string;
  folder: string;
  grant: Grant;
  /** Scripts, by their path in the skill, that are approved for this run only. */
  scripts?: string[];
  /** Active in the first turn without being invoked, as when its text is the prompt. */
  active?: boolean;
  /** It exists for this run alone, so `skillmoat grant` cannot find it. */
  notInstalled?: boolean;
}

export interface GuardedRunSettings {
  /** Where the hook records that it reported, and its decisions. */
  folder: string;
  project: string;
  /** A file that was written among the agent's settings for this run. */
  rules?: string;
  /** Nobody can answer, so every question is a denial. */
  headless: boolean;
  /** Scripts may write only in their own temp folder. */
  readOnly?: boolean;
  /** Every skill's scripts must go through `exec`. */
  sandbox: boolean;
  /** Programs that the agent may start only because approved scripts need them. */
  onlyForScripts?: string[];
  trial?: TrialSettings;
  /** `files` are the skill's as they were when the run began. */
  skills: (RunSkill & { files: FileHash[] })[];
}

/** A run of an evaluation, in a folder of its own. The hook records every call of it. */
export interface TrialSettings {
  /** The user's project, whose policy holds. */
  policyRoot: string;
  /** Folders that no call may name, such as those with the expected answers, apart from the `open` ones inside them. */
  closed: string[];
  open: string[];
}

/** Names the run that a process belongs to. The settings are in our state, so a repository cannot make some up. */
export const runVariable = 'SKILLMOAT_GUARD_RUN';

export function runHome(context: Context): string | undefined {
  const id = context.env[runVariable];
  return id && /^\w+$/.test(id) ? guardState(context, 'runs', id) : undefined;
}

export function currentRun(context: Context): GuardedRunSettings | undefined {
  const home = runHome(context);
  return home === undefined ? undefined : readStored<GuardedRunSettings>(`${home}/run.json`);
}

/** The project whose policy holds. */
export function policyRoot(context: Context): string {
  return currentRun(context)?.trial?.policyRoot ?? findProjectRoot(context);
}
