import type { ActKind, ProgramAct } from './acts.ts';
import type { CodeRun } from './code-run.ts';
import { installedOutside } from './packages.ts';
import { matchCommand } from './patterns.ts';
import type { Program } from './program.ts';
import { type ParsedOptions, readOptions } from './shell/options.ts';
import { baseName, withWildcards } from './shell/word.ts';
import { programNamed } from './table.ts';
import { actByName, actByVerbs } from './unknown-program.ts';

const rehearsal = /^--?(help|dry[-_]?run|what-?if)(=(true|client|server))?$/i;
const mostTasks = 8;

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
  const runner = matchCommand(program.tasks, options);
  // `make` takes several tasks. After a package manager's one task come that task's arguments.
  const tasks = runner ? options.operands.slice(runner.end, runner.end + (program.registry ? 1 : mostTasks)) : [];
  return tasks.flatMap((task) => actByName(task, commandName(name, [...runner!.words, task]), []));
}
