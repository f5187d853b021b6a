import { statSync } from 'node:fs';
import { adapters } from '../../agents/registry.ts';
import { unless } from '../../error.ts';
import type { Act } from '../../grant/decision/act.ts';
import { isBelow, isUnplaced } from '../../grant/decision/paths.ts';
import type { ProgramAct } from '../../programs/acts.ts';
import { interpretersOf } from '../../programs/interpreters.ts';
import { baseName, pathFrom } from '../../programs/shell/word.ts';
import { onlyReads } from '../../programs/table.ts';
import type { Snapshot } from '../skills/snapshot.ts';
import type { CallSite } from './call-site.ts';
import { locate, locateAll } from './locate.ts';
import { skillmoatArguments } from './own-commands.ts';
import type { ShellLine, Step } from './shell-line.ts';

const inAgentFolder = /\/\.[\w-]+(?:\/[\w-]+)?\/skills\/([^/]+)\/(.+)/;

export interface ScriptRun {
  skill: Snapshot;
  path: string;
  sandboxed: boolean;
  /** Where it is run from, if that is another copy of the skill. */
  copy?: string;
  /** What its arguments and redirections reach, where the line plainly runs it. */
  given?: Act[];
}

export interface Commands {
  acts: Act[];
  scripts: ScriptRun[];
  /** The programs, as they are written, that it starts for anything but one of those scripts. */
  otherPrograms: string[];
}

/** All of a line's acts, its commands among them, and the active skills' scripts that they run. `launchers` start the real Skillmoat. */
export function commandsOf(
  site: CallSite,
  line: ShellLine,
  skills: readonly Snapshot[],
  launchers: string[],
): Commands {
  const acts: Act[] = [];
  const scripts: ScriptRun[] = [];
  const otherPrograms: string[] = [];
  const guesses = new Set<ProgramAct>();
  const pipesCode =
    line.steps.some(({ effects }) => effects.runs?.from === 'stdin') ||
    line.acts.some(({ kind }) => kind === 'unclear');
  const isSteered = line.steps.some(({ act }) => act?.steers);
  for (const step of line.steps) {
    const { act } = step;
    const boxed = act && !isSteered ? throughExec(site, step, skills, launchers) : undefined;
    const direct = boxed ? undefined : scriptRunBy(site, step, skills);
    const run = boxed ?? direct;
    if (run) scripts.push({ ...run, given: step.acts });
    else otherPrograms.push(...step.command.words.slice(0, 1).map(({ value }) => value));
    if (run && scanSuffices(run)) for (const each of step.effects.acts) if (each.inferred) guesses.add(each);
    if (!boxed) scripts.push(...scriptsHandled(step, skills, pipesCode));
    if (!act) continue;
    if (!run) acts.push(act);
    else acts.push({ ...act, scriptOf: run.skill.folder, spellings: [...spellingsOf(step, run), ...act.spellings] });
  }
  return {
    acts: [...line.acts.filter((act) => act.kind !== 'program' || !guesses.has(act.act)), ...acts],
    scripts,
    otherPrograms,
  };
}

/** A script's name and arguments only hint at what it does. They still count where it sends requests that no act explains. */
function scanSuffices({ skill, path }: ScriptRun): boolean {
  const { parsed, acts = [] } = skill.scripts?.[path] ?? {};
  const has = (kind: string) => acts.some((capability) => capability.startsWith(`${kind}:`));
  return !!parsed && (has('act') || !has('host'));
}

function scriptRunBy(
  site: CallSite,
  { command, effects: { runs } }: Step,
  skills: readonly Snapshot[],
): ScriptRun | undefined {
  const module = runs?.from === 'module' && runs.value.replaceAll('.', '/');
  const roots = command.assignments.flatMap(({ name, values }) =>
    name === 'PYTHONPATH' ? (values[0]?.value.split(':') ?? []) : [],
  );
  const files = module
    ? ['.', ...roots].flatMap((root) =>
        ['.py', '/__main__.py'].map((end) => pathFrom(command.folder, `${root}/${module}${end}`)),
      )
    : runs?.from === 'file'
      ? ['', '.js', '/__main__.py', '/index.js'].map((end) => runs.value + end)
      : [];
  return files
    .flatMap((file) => locateAll(file, site))
    .flatMap(({ real }) => (isUnplaced(real) ? [] : [...scriptAt(real, skills), ...twinScriptAt(real, skills)]))[0];
}

/**
 * An active skill may have a copy in another agent's folder, or beside the one that a run works on. A script there is
 * judged as the skill's, by its own content. A skill that must use the sandbox gets the denial with the command that
 * works, even where no such copy exists.
 */
function twinScriptAt(file: string, skills: readonly Snapshot[]): ScriptRun[] {
  const [, name, path = ''] = inAgentFolder.exec(file) ?? [];
  const skill = skills.find((each) => each.name === name && Object.hasOwn(each.scripts ?? {}, path));
  if (skill?.grant.sandbox) return [{ skill, path, sandboxed: false }];
  return skill && isFile(file) ? [{ skill, path, sandboxed: false, copy: file }] : [];
}

/** Scripts that may run in some other way: by a path built at run time, as an argument, as a copy or through a pipe. */
function scriptsHandled(
  { command, effects, opened }: Step,
  skills: readonly Snapshot[],
  pipesCode: boolean,
): ScriptRun[] {
  const words = command.words.map(({ value }) => value);
  const harmless = onlyReads(words)
    ? !pipesCode && effects.writes.length === 0
    : /^(git|chmod)$/.test(baseName(words[0]!));
  const file = effects.runs?.from === 'file' ? effects.runs.value : '';
  const tail = /[\ue000-\uf8ff]\/?([^\ue000-\uf8ff]+)$/.exec(file)?.[1];
  return [
    ...(tail ? skills.flatMap((skill) => scriptAt(`${skill.folder}/${tail}`, [skill])) : []),
    ...(harmless ? [] : opened)
      .flatMap((path) => [...scriptAt(path, skills), ...twinScriptAt(path, skills)].slice(0, 1))
      .filter(({ skill, path }) => interpretersOf(path).length > 0 || skill.grant.scripts?.includes(path)),
  ];
}

/** Only the real Skillmoat counts as the sandbox: `./skillmoat exec` is any program. */
function throughExec(
  site: CallSite,
  { command, act }: Step,
  skills: readonly Snapshot[],
  launchers: string[],
): ScriptRun | undefined {
  const [action, name, script] = skillmoatArguments(act!.words) ?? [];
  const skill = skills.find((active) => active.name === name);
  if (action !== 'exec' || !skill || !script) return undefined;
  const at = (path: string, from: string) => locate(path, from, site.places.home).real;
  const [first = '', second = ''] = act!.words;
  const entry = pathFrom(command.folder, baseName(first) === 'node' ? second : first);
  const isReal = first === 'skillmoat' || launchers.some((launcher) => at(launcher, site.cwd) === at(entry, site.cwd));
  const [run] = [at(script, skill.folder), at(pathFrom(command.folder, script), site.cwd)].flatMap((path) =>
    scriptAt(path, [skill]),
  );
  return run && isReal && command.assignments.length === 0 ? { ...run, sandboxed: true } : undefined;
}

function scriptAt(file: string, skills: readonly Snapshot[]): ScriptRun[] {
  for (const skill of skills)
    for (const [path, { real }] of Object.entries(skill.scripts ?? {}))
      if (real === file) return [{ skill, path, sandboxed: false }];
  const [skill] = skills
    .filter(({ folder }) => isBelow(folder, file))
    .sort((a, b) => b.folder.length - a.folder.length);
  return skill && isFile(file) ? [{ skill, path: file.slice(skill.folder.length + 1), sandboxed: false }] : [];
}

function isFile(path: string): boolean {
  return unless(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'], () => statSync(path).isFile()) ?? false;
}

/** An author lists `python scripts/x.py`, and the agent runs it by its full path, by its `#!` line or through `exec`. */
function spellingsOf({ act, effects }: Step, { skill, path, sandboxed }: ScriptRun): string[][] {
  const { words } = act!;
  const args = sandboxed ? skillmoatArguments(words)!.slice(3) : (effects.runs?.args ?? []);
  if (!sandboxed && effects.runs?.from !== 'file') return [];
  const typed = sandboxed ? [] : words.slice(0, -args.length - 1);
  const starts = typed.length > 0 ? [typed] : [...interpretersOf(path).map((name) => [name]), []];
  const name = skill.folder.slice(skill.folder.lastIndexOf('/') + 1);
  const folders = ['', './', ...['$CLAUDE_SKILL_DIR', '{baseDir}', skill.folder].map((folder) => `${folder}/`)];
  for (const home of ['.agents', ...adapters.map(({ home }) => home.folder)])
    folders.push(`${home}/skills/${name}/`, `~/${home}/skills/${name}/`);
  return starts.flatMap((start) => folders.map((folder) => [...start, folder + path, ...args]));
}
