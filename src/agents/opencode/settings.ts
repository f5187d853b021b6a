import { join, resolve } from 'node:path';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { agentHome, machineFolder } from '../folders.ts';
import { openCode } from './adapter.ts';

/** The weaker first. */
export const settingsFilesIn = (folder: string) =>
  ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));

/** Weakest first. Without a `project` folder, those that hold everywhere. */
export function openCodeSettingsFiles(context: Context, project: string | undefined): string[] {
  const { OPENCODE_CONFIG: file, OPENCODE_CONFIG_DIR: folder } = context.env;
  const home = agentHome(context, openCode);
  const folders = project ? foldersUpToGitRoot({ ...context, cwd: project }) : [];
  return [
    join(home, 'config.json'),
    ...settingsFilesIn(home),
    ...(file ? [resolve(context.cwd, file)] : []),
    ...folders.toReversed().flatMap(settingsFilesIn),
    ...[...folders, context.home].flatMap((each) => settingsFilesIn(join(each, openCode.home.folder))),
    ...(folder ? settingsFilesIn(resolve(context.cwd, folder)) : []),
    ...settingsFilesIn(machineFolder(context, openCode)),
  ];
}

export const isSwitchedOn = (variable = '') => /^(true|yes|on|1|y)$/i.test(variable);
