import { posix } from 'node:path';
import { parseYaml } from '../../skill/manifest/yaml.ts';
import { asList, asText, isRecord, mappingOf, stringOf } from '../../text/record.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { pathFrom } from '../shell/word.ts';
import type { ProjectFiles, TaskReader, TaskStep } from './task-reader.ts';

type Variables = Record<string, unknown>;

interface Taskfile {
  settings: Record<string, unknown>;
  /** Where it lies, and where its tasks run. */
  home: string;
  folder: string;
  variables: Variables;
}

interface Task {
  file: Taskfile;
  settings: Record<string, unknown>;
}

const fileNames = ['', '.dist'].flatMap((kind) =>
  ['yml', 'yaml'].flatMap((type) => [`Taskfile${kind}.${type}`, `taskfile${kind}.${type}`]),
);
const template = /\{\{-?\s*([^{}]{0,400}?)\s*-?\}\}/g;
const controlWord = /^(if|else|end|range|with)\b/;
const variableUse = /^\.(\w+)(?:\s*\|\s*default\s+"([^"]*)")?$/;
const mostCalls = 256;
const deepestNesting = 4;
const longestCommand = 16 * 1024;
const longestValue = 1024;

/** The commands of go-task's tasks, with those of the tasks that they call or depend on, in included files too. */
export const readTaskfile: TaskReader = ({ names, folder, path }, from, files) => {
  const root = taskfileAt(path ? pathFrom(from, path) : from, files, !path && !folder);
  if (!root) return [];
  const assignments = names.filter((name) => name.includes('=')).map((each) => each.split(/=(.*)/s));
  const named = names.filter((name) => !name.includes('='));
  const vars = Object.fromEntries(assignments) as Variables;
  const calls = (named.length > 0 ? named : ['default']).map((name) => ({ name, vars, caller: root }));

  const steps: TaskStep[] = [];
  const made = new Set<string>();
  for (const { name, vars: given, caller } of calls) {
    const call = JSON.stringify([name, given, caller.home]);
    if (made.has(call)) continue;
    made.add(call);
    const task = taskNamed(name.replace(/^:/, ''), name.startsWith(':') ? root : caller, files);
    if (!task) continue;
    const { file, settings } = task;
    const variables = { ...file.variables, ...given, ...mappingOf(settings.vars) };
    const where = pathFrom(file.folder, filled(asText(settings.dir), variables) || '.');
    const dependencies = asList(settings.deps).map((each) => (isRecord(each) ? each : { task: each }));
    for (const entry of [...dependencies, ...asList(settings.cmds), settings.cmd]) {
      const action = mappingOf(entry).defer ?? entry;
      const { cmd = action, task: called, vars: passed } = mappingOf(action);
      if (typeof cmd === 'string') steps.push({ line: filled(cmd, variables), folder: where });
      if (typeof called === 'string' && calls.length < mostCalls)
        calls.push({ name: filled(called, variables), vars: { ...vars, ...mappingOf(passed) }, caller: file });
    }
  }
  return steps;
};

/** `path` is a file, or a folder that holds one. */
function taskfileAt(path: string, files: ProjectFiles, upwards = false): Taskfile | undefined {
  const found = /\.ya?ml$/.test(path)
    ? files.find([posix.basename(path)], posix.dirname(path))
    : files.find(fileNames, path, upwards);
  const parsed = found && parseYaml(found.text);
  if (!found || !parsed || parsed.error !== undefined) return undefined;
  const settings = mappingOf(parsed.value);
  return { settings, home: found.folder, folder: found.folder, variables: mappingOf(settings.vars) };
}

function taskNamed(name: string, file: Taskfile, files: ProjectFiles, depth = 0): Task | undefined {
  const tasks = mappingOf(file.settings.tasks);
  const [, own] =
    Object.entries(tasks).find(
      ([key, task]) =>
        key === name || (!(name in tasks) && namesOf(key, task).some((each) => matchesWildcard(each, name))),
    ) ?? [];
  if (own) return { file, settings: isRecord(own) ? own : { cmds: [own].flat() } };

  for (const [key, include] of depth < deepestNesting ? Object.entries(mappingOf(file.settings.includes)) : []) {
    const { taskfile = include, dir, flatten, vars } = mappingOf(include);
    const prefix = namesOf(key, include).find((each) => `${name}:`.startsWith(`${each}:`));
    const inner = flatten ? name : prefix && (name.slice(prefix.length + 1) || 'default');
    const included = inner && taskfileAt(pathFrom(file.home, filled(asText(taskfile), file.variables)), files);
    if (!included) continue;
    const folder = typeof dir === 'string' ? pathFrom(file.home, dir) : file.folder;
    const variables = { ...file.variables, ...mappingOf(vars), ...included.variables };
    const task = taskNamed(inner, { ...included, folder, variables }, files, depth + 1);
    if (task) return task;
  }
  return undefined;
}

function namesOf(key: string, settings: unknown): string[] {
  return [key, ...asList(mappingOf(settings).aliases).map(asText)];
}

/** Fills in Go's templates. Every branch of a condition stays, and a value that is not known becomes `$1`. */
function filled(text: string, variables: Variables): string {
  let result = text;
  for (let depth = 0; depth <= deepestNesting; depth++)
    result = result.slice(0, longestCommand).replace(template, (_, expression: string) => {
      if (controlWord.test(expression)) return '\n';
      const [, name = '', fallback] = variableUse.exec(expression) ?? [];
      return (stringOf(variables[name]) ?? fallback)?.slice(0, longestValue) ?? '$1';
    });
  return result.slice(0, longestCommand);
}
