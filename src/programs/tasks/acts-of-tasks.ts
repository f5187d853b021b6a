import { parseStrictly } from '../../text/record.ts';
import { isRemoteAct, type ProgramAct } from '../acts.ts';
import { effectsOf } from '../effects.ts';
import { recipesOf } from '../makefile.ts';
import type { StartedTasks } from '../program.ts';
import { readShell } from '../shell/read-shell.ts';
import { pathFrom } from '../shell/word.ts';
import { actByName } from '../unknown-program.ts';
import { scriptSteps } from './package-scripts.ts';
import type { ProjectFiles, TaskReader } from './task-reader.ts';

const mostTaskRuns = 256;

/**
 * What a project's tasks, and those that they start, do to other machines. What they do to this one, such as installing
 * a tool or emptying a test database, is the project's ordinary work.
 */
export async function actsOfTasks(first: StartedTasks, from: string, files: ProjectFiles): Promise<ProgramAct[]> {
  const acts: ProgramAct[] = [];
  const runs = new Map([['', { tasks: first, from }]]);
  // The packages of a workspace mostly repeat a few lines.
  const harmlessLines = new Set<string>();
  for (const { tasks, from: start } of runs.values()) {
    const read = await readerOf(tasks);
    for (const step of read(tasks, tasks.folder ? pathFrom(start, tasks.folder) : start, files)) {
      if ('plugin' in step) {
        acts.push(...actByName(step.plugin.replaceAll('/', ':'), step.plugin, []));
        continue;
      }
      if (harmlessLines.has(step.line)) continue;
      const commands = readShell(step.line).commands.map((command) => ({ ...effectsOf(command), cd: command.folder }));
      if (commands.every((each) => each.acts.length === 0 && !each.tasks)) harmlessLines.add(step.line);
      for (const { acts: found, tasks: started, cd } of commands) {
        acts.push(...found);
        const next = started && { tasks: started, from: pathFrom(step.folder, cd || '.') };
        if (next && runs.size < mostTaskRuns) runs.set(JSON.stringify(next), next);
      }
    }
  }
  return acts.filter(leavesMachine);
}

/** The readers that need a parser, or a search for packages, load only for a line that needs them. */
async function readerOf({ file, packages }: StartedTasks): Promise<TaskReader> {
  switch (file) {
    case 'package.json':
      return packages ? (await import('./workspace.ts')).readWorkspaceScripts : readScripts;
    case 'Makefile':
      return recipeReader(['GNUmakefile', 'makefile', 'Makefile'], false);
    case 'justfile':
      return recipeReader(['justfile', 'Justfile', '.justfile'], true);
    case 'Taskfile':
      return (await import('./taskfile.ts')).readTaskfile;
    case 'turbo.json':
      return (await import('./turbo.ts')).readTurboTasks;
    case 'nx.json':
      return (await import('./nx.ts')).readNxTargets;
  }
}

const readScripts: TaskReader = ({ names, folder }, from, files) => {
  const found = files.find(['package.json'], from, !folder);
  return found ? scriptSteps(parseStrictly(found.text), names, found.folder) : [];
};

function recipeReader(fileNames: string[], upwards: boolean): TaskReader {
  return ({ names, folder, path }, from, files) => {
    const found = files.find(path ? [path] : fileNames, from, upwards && !folder);
    const targets = names.filter((name) => !name.includes('='));
    return found ? recipesOf(found.text, targets).map((line) => ({ line, folder: found.folder })) : [];
  };
}

/** A project's own tools are full of verbs such as `delete` that are about its build. */
function leavesMachine(act: ProgramAct): boolean {
  return isRemoteAct(act) && (!act.inferred || act.kind === 'publish' || act.kind === 'deploy');
}
