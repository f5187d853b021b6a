import { existsSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { adapterOf, type AdapterId } from '../agents/registry.ts';
import { usageError } from '../error.ts';
import { keyOf } from '../files/hash.ts';
import { realPath } from '../files/read.ts';
import { stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { interpretersOf } from '../programs/interpreters.ts';
import { hashInstalled } from '../project/installed-files.ts';
import type { Context, Environment } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { guardState, launcherPath } from './folders.ts';
import { readEntries, type LogEntry } from './log.ts';
import { runVariable, type GuardedRunSettings, type RunSkill, type TrialSettings } from './run-settings.ts';
import { sandboxProblem } from './sandbox/availability.ts';
import { stateVariables, writeLaunchers } from './setup/launchers.ts';
import { quickestCopy } from './setup/runtime.ts';
import { readStored } from './stored.ts';

export type { RunSkill };

export interface GuardedRunOptions {
  agent: AdapterId;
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
  /** The agent's path, and any variables that it is started with. */
  program?: string;
  env?: Environment;
  /** Variables that the repository's settings must not change. */
  fixedEnv?: Environment;
  /** Folders outside the project that the agent may read without asking. */
  readable?: string[];
  /** Where the agent's rules cannot keep a program to the approved scripts: the commands that it may run besides them. */
  otherCommands?: string[];
  trial?: TrialSettings;
}

export interface GuardedRun {
  /** They go after the agent's subcommand, or first if there is none. */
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
  const env = { [runVariable]: basename(home) };
  const skillmoat = launcherPath(home, 'skillmoat');
  const setup = await adapterOf(agent).setup();
  if (!setup.forRun) throw usageError(`${adapterOf(agent).name} cannot be started for a run`);
  const {
    args,
    file,
    env: agentEnv,
  } = await setup.forRun(
    { ...context, cwd: options.cwd, env: { ...context.env, ...options.env } },
    {
      id: basename(home),
      launcher: launcherPath(home, 'hook'),
      folder: agentFolderIn(folder),
      headless,
      throwaway: options.trial !== undefined,
      program: options.program,
      fixedEnv: { ...options.fixedEnv, ...env },
      readable: options.readable ?? [],
      sandboxedCommands: (headless ? skills : []).flatMap(({ name, scripts = [] }) =>
        scripts.map((script) => [skillmoat, 'exec', name, script]),
      ),
    },
  );
  const sandbox = headless && !sandboxProblem(context);
  const starters = skills.flatMap(({ grant, scripts = [] }) =>
    scripts.flatMap((script) => (sandbox || grant.sandbox ? skillmoat : interpretersOf(script))),
  );
  const others = options.otherCommands?.map((start) => start.split(' ')[0]);
  const settings: GuardedRunSettings = {
    folder,
    project: foldersUpToGitRoot({ cwd: options.cwd, home: context.home }).at(-1)!,
    rules: file?.path,
    headless,
    readOnly: options.readOnly,
    trial: options.trial,
    sandbox,
    onlyForScripts: others && [...new Set(starters)].filter((program) => !others.includes(program)),
    skills: skills.map((skill) => ({ ...skill, folder: realPath(skill.folder), files: hashInstalled(skill.folder) })),
  };
  writeAtomically(join(home, 'run.json'), stateText(settings), { durable: false });
  if (file) writeAtomically(file.path, file.text, { durable: false });
  writeLaunchers(home, quickestCopy(context), { ...stateVariables(context), ...env });
  return { args, env: { ...agentEnv, ...env }, sandbox, skillmoat };
}

/** Ends the run's approvals. What the hook recorded stays in the run's folder. */
export function endGuardedRun(context: Context, folder: string): void {
  const home = guardState(context, 'runs', keyOf(resolve(folder)));
  const rules = readStored<GuardedRunSettings>(join(home, 'run.json'))?.rules;
  for (const path of [...(rules ? [rules] : []), home, agentFolderIn(folder)])
    rmSync(path, { recursive: true, force: true });
}

const agentFolderIn = (folder: string) => join(folder, 'agent');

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
