import type { Expansion, Word } from './shell/command.ts';

/** Set by the shell or the agent, and no more than a setting. */
const ambient =
  /^(PATH|PWD|OLDPWD|USER|SHELL|TERM|LANG|LC_\w+|IFS|RANDOM|SECONDS|LINENO|REPLY|OPT(ARG|IND)|E?UID|PPID|OSTYPE|HOSTNAME|FUNCNAME|PIPESTATUS|BASH\w*|ZSH_\w+|COLUMNS|ARGUMENTS|CLAUDE_(PLUGIN_ROOT|PROJECT_DIR|SESSION_ID))$/;
const namesFolder = /^(HOME|USERPROFILE|(LOCAL)?APPDATA|XDG_CONFIG_HOME|TMPDIR|TEMP|CLAUDE_SKILL_DIR)$/i;
const customaryName = /^[A-Z][A-Z\d_]+$/;
const tokenName = /TOKEN|KEY|SECRET/;

/** Whether reading a variable is an `env` capability. */
export function isEnvironmentCapability(name: string): boolean {
  return /^\w{1,100}$/.test(name) && !ambient.test(name) && !namesFolder.test(name);
}

/** By custom only upper-case names come from the environment. One that a script sets itself counts only as a token. */
export function comesFromEnvironment(name: string, isSetByScript: boolean): boolean {
  return customaryName.test(name) && (!isSetByScript || tokenName.test(name));
}

/** The variables among some expansions, with those in their defaults. */
export function variablesAmong(expansions: readonly Expansion[]): (Expansion & { kind: 'variable' })[] {
  return expansions.flatMap((each) =>
    each.kind === 'variable' ? [each, ...each.operands.flatMap((word) => variablesAmong(word.expansions))] : [],
  );
}

/** The variables whose whole values are in these words. */
export function variablesIn(words: readonly Word[]): string[] {
  return variablesAmong(words.flatMap(({ expansions }) => expansions)).flatMap(({ name, altered }) =>
    altered ? [] : name,
  );
}
