import type { ActKind, ProgramAct } from './acts.ts';
import type { CodeRun } from './code-run.ts';
import { installedOutside } from './packages.ts';
import { matchCommand } from './patterns.ts';
import type { Program, StartedTasks } from './program.ts';
import { type ParsedOptions, readOptions, valuesOf } from './shell/options.ts';
import { baseName, withWildcards } from './shell/word.ts';
import { programNamed } from './table.ts';
import { actByName, actByVerbs } from './unknown-program.ts';

const rehearsal = /^--?(help|dry[-_]?run|what-?if)(=(true|client|server))?$/i;
const mostTasks = 8;
const needsNoRun = /^(test|start|stop|restart)$/;

/** The acts of a program's arguments: by its entry, by the entry or name of the script that it runs, or by their verbs. */
export function actsOfLine(name: string, options: ParsedOptions, run: CodeRun | undefined): ProgramAct[] {
  const program = programNamed(name);
  if (run?.from !== 'file' || program?.builtin)
    return program ? actsByEntry(name, program, options) : actByVerbs(name, options);
  const file = baseName(run.value);
  const script = programNamed(file);
  return script ? actsByEntry(file, script, readOptions(run.args, script.valued)) : actByName(file, file, run.args);
}

/** Whether the line asks for help or a dry run. What follows `--` counts, as in `npm run deploy -- --dry-run`. */
export function isRehearsal(args: string[], { flags }: ParsedOptions): boolean {
  const index = args.findIndex((arg) => rehearsal.test(arg));
  const isValue = flags.some(([, value]) => value === args[index]);
  return index >= 0 && !isValue && args[index + 1] !== 'false' && !args.includes('--no-dry-run');
}

export function commandName(program: string, words: string[]): string {
  return withWildcards([program, ...words].join(' ')).slice(0, 200);
}

export function namedAct(kind: ActKind, program: string, words: string[]): ProgramAct {
  return { kind, command: commandName(program, words) };
}

export function packageRun(program: string, name: string): ProgramAct {
  return { ...namedAct('run-package', program, ['run', name]), package: withWildcards(name) };
}

function actsByEntry(name: string, program: Program, options: ParsedOptions): ProgramAct[] {
  if (matchCommand(program.ordinary, options)) return [];
  const installed = installedOutside(name, program, options);
  if (installed.length > 0) return installed;
  for (const [kind, patterns] of Object.entries(program.acts ?? {})) {
    const match = matchCommand(patterns, options);
    if (match) return [namedAct(kind as ActKind, name, match.words)];
  }
  const { words, names } = tasksNamed(program, options);
  return names.flatMap((task) => actByName(task, commandName(name, [...words, task]), []));
}

/** The tasks that a program starts, if the table knows where they are defined. */
export function tasksStartedBy(program: Program, options: ParsedOptions): StartedTasks | undefined {
  const { taskFile: file, taskOptions = {}, inEveryPackage } = program;
  if (!file) return undefined;
  const { words, names } = tasksNamed(program, options);
  const [folder, path] = [taskOptions.folder, taskOptions.path].map((each = '') =>
    valuesOf(options, each).find(Boolean),
  );
  const filters = words[0] === 'workspace' ? words.slice(1, 2) : listedIn(options, taskOptions.packages);
  const packages = filters.length > 0 ? filters : matchCommand(inEveryPackage, options) && ['*'];
  if (file !== 'package.json' || names.length > 0) return { file, names, folder, path, packages };
  const scripts = options.operands.slice(0, 1).filter((word) => needsNoRun.test(word));
  return scripts.length > 0 ? { file, names: scripts, folder, packages } : undefined;
}

/** The tasks on a line, and the subcommand before them. */
function tasksNamed(program: Program, options: ParsedOptions): { words: string[]; names: string[] } {
  const runner = matchCommand(program.tasks, options);
  if (!runner) return { words: [], names: [] };
  // `make` takes several tasks. After a package manager's one task come that task's arguments.
  const names = options.operands.slice(runner.end, runner.end + (program.registry ? 1 : mostTasks));
  return { words: runner.words, names: [...names, ...listedIn(options, program.taskOptions?.names)] };
}

/** The values of some options, each of which may be a list. */
function listedIn(options: ParsedOptions, names = ''): string[] {
  return valuesOf(options, names).flatMap((value) => value.split(',').filter(Boolean));
}
