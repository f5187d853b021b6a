import { join } from 'node:path';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { agentHome } from '../folders.ts';
import { copilot } from './adapter.ts';

/** Copilot keeps its own state in the first, where older versions kept the user's settings too. */
export function copilotUserFiles(context: Context): [config: string, settings: string] {
  const home = agentHome(context, copilot);
  return [join(home, 'config.json'), join(home, 'settings.json')];
}

/** Those of the repository that holds a folder. Copilot reads them once the folder is trusted. */
export function copilotProjectFiles({ home }: Context, cwd: string, folder = '.github/copilot'): [string, string] {
  const root = foldersUpToGitRoot({ cwd, home }).at(-1)!;
  return [join(root, folder, 'settings.json'), join(root, folder, 'settings.local.json')];
}
