import type { StartedTasks } from '../program.ts';

/** The project's files, which only the caller can read. A folder may be spelled as on a command line. */
export interface ProjectFiles {
  /** The first of these files in a folder, or with `upwards` also above it, and the absolute folder that it is in. */
  find(names: string[], folder: string, upwards?: boolean): { text: string; folder: string } | undefined;
  /** The names of the folders in a folder. */
  foldersIn(folder: string): string[];
}

/** A line of shell that a task runs in a folder, or the name of a plugin that it runs in place of one. */
export type TaskStep = { line: string; folder: string } | { plugin: string };

/** The steps of some tasks, and of those that they depend on, when they are started in the folder `from`. */
export type TaskReader = (tasks: StartedTasks, from: string, files: ProjectFiles) => TaskStep[];
