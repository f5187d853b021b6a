import { resolve } from 'node:path';
import { unless } from '../../error.ts';
import { readFolder } from '../../files/read.ts';
import type { Act } from '../../grant/decision/act.ts';
import { isBelow, upFrom } from '../../grant/decision/paths.ts';
import type { Effects } from '../../programs/program.ts';
import type { Command } from '../../programs/shell/command.ts';
import { actsOfTasks } from '../../programs/tasks/acts-of-tasks.ts';
import type { ProjectFiles } from '../../programs/tasks/task-reader.ts';
import type { CallSite } from './call-site.ts';
import { locate, unreachable } from './locate.ts';
import { readSmallFile } from './small-file.ts';

/** Files that include or start each other must not keep the hook from answering. */
const mostSearches = 5000;

/** The acts in the text of the tasks that some commands start, such as a package's scripts, as the files are now. */
export async function taskActs(site: CallSite, steps: { command: Command; effects: Effects }[]): Promise<Act[]> {
  const acts: Act[] = [];
  for (const { command, effects } of steps)
    for (const act of effects.tasks ? await actsOfTasks(effects.tasks, command.folder, projectFiles(site)) : [])
      acts.push({ kind: 'program', act });
  return acts;
}

function projectFiles({ cwd, places }: CallSite): ProjectFiles {
  const located = new Map<string, string>();
  const at = (folder: string) => {
    if (!located.has(folder)) located.set(folder, locate(folder, cwd, places.home).real);
    return located.get(folder)!;
  };
  let searches = 0;
  return {
    find(names, written, upwards) {
      if (++searches > mostSearches) return undefined;
      const start = at(written);
      const above = upwards ? upFrom(start).filter((folder) => isBelow(places.project, folder)) : [];
      for (const folder of new Set([start, ...above]))
        for (const name of names) {
          const text = readSmallFile(resolve(folder, name));
          if (text) return { text, folder };
        }
      return undefined;
    },
    foldersIn: (folder) =>
      (unless(unreachable, () => readFolder(at(folder))) ?? []).flatMap((entry) =>
        entry.isDirectory() ? entry.name : [],
      ),
  };
}
