import { asText, mappingOf, parseStrictly } from '../text/record.ts';
import { isRemoteAct, type ProgramAct } from './acts.ts';
import { effectsOf } from './effects.ts';
import { recipesOf } from './makefile.ts';
import type { StartedTasks, TaskFile } from './program.ts';
import { readShell } from './shell/read-shell.ts';
import { pathFrom } from './shell/word.ts';

/** Finds the first of these files in a folder, or with `upwards` also above it, and says where that was. */
export type FindTaskFile = (
  names: string[],
  folder: string,
  upwards: boolean,
) => { text: string; folder: string } | undefined;

const fileNames: Record<TaskFile, string[]> = {
  'package.json': ['package.json'],
  Makefile: ['GNUmakefile', 'makefile', 'Makefile'],
  justfile: ['justfile', 'Justfile', '.justfile'],
};
const mostTaskRuns = 32;

/**
 * What a project's tasks, and those that they start, do to other machines. What they do to this one, such as installing
 * a tool or emptying a test database, is the project's ordinary work.
 */
export function actsOfTasks(first: StartedTasks, from: string, find: FindTaskFile): ProgramAct[] {
  const acts: ProgramAct[] = [];
  const runs = [{ tasks: first, from }];
  for (const { tasks, from: start } of runs) {
    const { file, names, folder, path } = tasks;
    const found = find(
      path ? [path] : fileNames[file],
      folder ? pathFrom(start, folder) : start,
      !folder && file !== 'Makefile',
    );
    if (!found) continue;
    const lines = file === 'package.json' ? scriptsOf(found.text, names) : recipesOf(found.text, names);
    for (const command of lines.flatMap((line) => readShell(line).commands)) {
      const effects = effectsOf(command);
      acts.push(...effects.acts.filter(leavesMachine));
      if (effects.tasks && runs.length < mostTaskRuns)
        runs.push({ tasks: effects.tasks, from: pathFrom(found.folder, command.folder || '.') });
    }
  }
  return acts;
}

/** A project's own tools are full of verbs such as `delete` that are about its build. */
function leavesMachine(act: ProgramAct): boolean {
  return isRemoteAct(act) && (!act.inferred || act.kind === 'publish' || act.kind === 'deploy');
}

function scriptsOf(manifest: string, names: string[]): string[] {
  const scripts = mappingOf(mappingOf(parseStrictly(manifest)).scripts);
  return names
    .filter((name) => Object.hasOwn(scripts, name))
    .flatMap((name) => [`pre${name}`, name, `post${name}`])
    .flatMap((name) => asText(scripts[name]) || []);
}
