import { existsSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { agentHome } from '../agents/agents.ts';
import { keyOf } from '../files/hash.ts';
import { realPath } from '../files/read.ts';
import { stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { packagePath } from '../package.ts';
import { hashInstalled } from '../project/installed-files.ts';
import type { Context, Environment } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { mappingOf } from '../text/record.ts';
import { guardState, launcherPath, type GuardedAgent } from './folders.ts';
import { readEntries, type LogEntry } from './log.ts';
import { runVariable, type RunSettings, type RunSkill } from './run-settings.ts';
import { sandboxProblem } from './sandbox/availability.ts';
import { codexRunArguments, execRules } from './setup/codex-run.ts';
import { hookTable } from './setup/hook-definitions.ts';
import { stateVariables, writeLaunchers } from './setup/launchers.ts';
import { readStored } from './stored.ts';

export type { RunSkill };

export interface GuardedRunOptions {
  agent: GuardedAgent;
  /** A folder of the run's own, outside the project. The hook records in it; `readGuardRecord` reads that. */
  folder: string;
  /** Where the agent will start. */
  cwd: string;
  /** Skills that are mounted for the run, or whose grant comes from elsewhere. They must be on disk already. */
  skills?: RunSkill[];
  /** `false` if a person is there: the guard may then ask, and scripts need the sandbox only where a grant says so. */
  headless?: boolean;
  /** The agent may not write, so neither may a script that it runs through `exec`. */
  readOnly?: boolean;
  /** For Codex, which is asked for the hashes that trust our hooks: its path, and any variables that it is started with. */
  program?: string;
  env?: Environment;
  /** For Claude Code, which takes only one `--settings`: any others that the run needs. */
  settings?: Record<string, unknown>;
}

export interface GuardedRun {
  /** For Codex they go after `exec`, or first if there is no subcommand. */
  args: string[];
  env: Record<string, string>;
  /** Whether scripts must go through `exec`. */
  sandbox: boolean;
  /** The command that runs Skillmoat inside the run. */
  skillmoat: string;
}

/**
 * Puts the guard in force for one agent process, whether or not it is on and whatever the repository's settings say.
 * Call `endGuardedRun` when the process has ended.
 *
 * @example const { args, env } = await startGuardedRun(context, { agent: 'claude-code', folder, cwd });
 */
export async function startGuardedRun(context: Context, options: GuardedRunOptions): Promise<GuardedRun> {
  const { agent, skills = [], headless = true } = options;
  const folder = resolve(options.folder);
  const home = guardState(context, 'runs', keyOf(folder));
  const agentEnv = { ...context.env, ...options.env };
  const codexHome = agentHome({ ...context, env: agentEnv }, 'codex');
  const rules = agent === 'codex' && headless ? execRules(launcherPath(home, 'skillmoat'), skills) : '';
  const settings: RunSettings = {
    folder,
    project: foldersUpToGitRoot({ cwd: options.cwd, home: context.home }).at(-1)!,
    rules: rules ? join(codexHome, 'rules', `skillmoat-run-${basename(home)}.rules`) : undefined,
    headless,
    readOnly: options.readOnly,
    sandbox: headless && !sandboxProblem(context),
    skills: skills.map((skill) => ({ ...skill, folder: realPath(skill.folder), files: hashInstalled(skill.folder) })),
  };
  writeAtomically(join(home, 'run.json'), stateText(settings), { durable: false });
  if (settings.rules) writeAtomically(settings.rules, rules, { durable: false });
  const env = { [runVariable]: basename(home) };
  writeLaunchers(home, resolve(packagePath()), { ...stateVariables(context), ...env });

  const hooks = hookTable(agent, launcherPath(home, 'hook'));
  const own = mappingOf(options.settings?.env);
  const args =
    agent === 'codex'
      ? await codexRunArguments({ ...options, env: agentEnv }, hooks)
      : ['--settings', JSON.stringify({ ...options.settings, disableAllHooks: false, hooks, env: { ...own, ...env } })];
  return { args, env, sandbox: settings.sandbox, skillmoat: launcherPath(home, 'skillmoat') };
}

/** Ends the run's approvals. What the hook recorded stays in the run's folder. */
export function endGuardedRun(context: Context, folder: string): void {
  const home = guardState(context, 'runs', keyOf(resolve(folder)));
  const rules = readStored<RunSettings>(join(home, 'run.json'))?.rules;
  for (const path of rules ? [rules, home] : [home]) rmSync(path, { recursive: true, force: true });
}

export interface GuardRecord {
  /** Whether the hook ran at all. If not, the agent was unguarded. */
  reported: boolean;
  activations: LogEntry[];
  /** Calls that were denied and activations that were refused. */
  denials: LogEntry[];
}

export function readGuardRecord(folder: string): GuardRecord {
  const entries = readEntries(join(folder, 'log.jsonl'));
  return {
    reported: existsSync(join(folder, 'reported')),
    activations: entries.filter(({ event }) => event === 'activated'),
    denials: entries.filter(({ event }) => event === 'denied' || event === 'refused'),
  };
}
