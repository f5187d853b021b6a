import { resolve } from 'node:path';
import { isBelow, upFrom } from '../../grant/decision/paths.ts';
import type { ProgramAct } from '../../programs/acts.ts';
import type { StartedTasks } from '../../programs/program.ts';
import { actsOfTasks } from '../../programs/tasks.ts';
import type { CallSite } from './call-site.ts';
import { locate } from './locate.ts';
import { readSmallFile } from './small-file.ts';

/** The acts in the text of a package's scripts or a Makefile's targets, as those files are now. */
export function taskActs({ cwd, places }: CallSite, tasks: StartedTasks, from: string): ProgramAct[] {
  return actsOfTasks(tasks, from, (names, written, upwards) => {
    const start = locate(written, cwd, places.home).real;
    const above = upwards ? upFrom(start).filter((folder) => isBelow(places.project, folder)) : [];
    for (const folder of new Set([start, ...above]))
      for (const name of names) {
        const text = readSmallFile(resolve(folder, name));
        if (text) return { text, folder };
      }
    return undefined;
  });
}
