import { SkillmoatError } from '../error.ts';
import type { Context } from '../settings/context.ts';
import type { EditOptions } from '../settings/edit-file.ts';
import type { SkillsRoot } from './loader.ts';

/** How an agent's settings switch one skill off. */
export interface Switches {
  /** What its settings call them. */
  setting: string;
  /** The files of a repository that can hold some. */
  committedFiles: string[];
  /** A project's switch goes in one of those or holds in other projects too, so by default it is written only if the agent is in use. */
  onlyWhereUsed?: boolean;
  reader(): Promise<SwitchReader>;
  writer(): Promise<SwitchWriter>;
}

/** `list` loads this, so it loads no parser unless a settings file mentions a switch. */
export interface SwitchReader {
  /** The names of the scope's skills that are switched off. */
  offIn(context: Context, scope: SkillsRoot): Promise<string[]>;
  /** How the skill of a name and folder is switched in the working folder. */
  here(context: Context): Promise<(name: string, folder: string) => SwitchPosition>;
}

export type SwitchPosition = 'on' | 'off' | 'user-invocable-only' | 'name-only';

/** Sets switches with one edit of each file. It gives each target's result, in their order. */
export type SwitchWriter = (
  context: Context,
  targets: SwitchTarget[],
  enabled: boolean,
  edit: EditOptions,
) => Promise<{ file: string; changed: boolean }[]>;

export interface SwitchTarget {
  skill: { name: string; path: string };
  scope: 'project' | 'global';
  /** The skill was removed: its own switch is taken out, and none that may hold for a namesake is touched or overruled. */
  isGone?: boolean;
}

/** The refusal to overrule an administrator's switch. */
export function managedSwitch(file: string, skill: string): SkillmoatError {
  return new SkillmoatError('managed_setting', `${file} decides whether ${skill} is on`, {
    kind: 'refused',
    hint: 'ask your administrator',
  });
}
