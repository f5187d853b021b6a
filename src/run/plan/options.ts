import type { PermissionMode, RunOutput } from '../../protocol/run.ts';

/** One script of one skill. */
export interface ScriptName {
  skill: string;
  path: string;
}

/** What a person has to agree to before a run starts, since nobody can be asked during it. */
export interface RunApproval {
  /** Scripts whose content nobody has approved. */
  scripts: ScriptName[];
  /** The authors' claim, where they make one. */
  estimatedCostUsd: number | undefined;
  /** Why policy does not approve the cost by itself, if it needs approval. */
  costQuestion: string | undefined;
  maxCostUsd: number | undefined;
}

export interface RunOptions {
  /** By default a new one. If a run of this id exists, it is returned and nothing starts. */
  id?: string;
  /** Without one, `arguments` are a task, which may start a skill as `/name`. */
  skill?: string;
  persona?: string;
  /** The skill's arguments, or the task. Each `@name` of a skill loads that skill. */
  arguments?: string;
  /** The only names that `@name` and `/name` may load, where someone else wrote part of the arguments. */
  mentions?: readonly string[];
  /** A branch of origin; by default the one that `origin/HEAD` names. */
  base?: string;
  /** The repository and the fetched commit of `base`, where the working folder holds only the project's skills and settings. */
  checkout?: { repository: string; commit: string };
  profile?: string;
  model?: string;
  output?: RunOutput;
  permissionMode?: PermissionMode;
  timeoutMinutes?: number;
  maxCostUsd?: number;
  /** Folders of further skills to mount. They shadow the catalog's, and earlier ones shadow later ones. */
  skillFolders?: readonly string[];
  /** Refuses the run where the operating system cannot enclose it. */
  mustEnclose?: boolean;
  /** If given, the agent inherits only these variables, by name or pattern, beside those that it needs to work. */
  passEnv?: readonly string[];
  /** Holds the `url` and `token` of the paired runner that started it. The run stops once that server no longer wants it. */
  pairingFile?: string;
  /** Approves the cost. */
  yes?: boolean;
  /** Approves the cost, and every script for this run. */
  accept?: boolean;
  /** Approves exactly these scripts for this run. It starts even if others remain, and the guard denies those. */
  approvedScripts?: readonly ScriptName[];
  /** Asked if something is left to approve. Without it, the run is refused. */
  approve?: (approval: RunApproval) => Promise<boolean>;
  /** Asked if no arguments were given and the skill says what it takes. */
  askArguments?: (hint: string) => Promise<string>;
}
