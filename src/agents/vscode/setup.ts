import { join } from 'node:path';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { mappingOf } from '../../text/record.ts';
import { copilotHookRoles, flatHooks } from '../formats/flat-hooks.ts';
import { settingIn } from '../formats/json-settings.ts';
import type { GuardProblem, HookSetup } from '../setup.ts';
import { vscode } from './adapter.ts';

const hooks = flatHooks(vscode, copilotHookRoles, 'timeout');

export const vscodeSetup: HookSetup = {
  register: hooks.register,
  problems: async (context, place) => [...(await hooks.problems(context, place)), ...(await switchedOff(context))],
};

async function switchedOff(context: Context): Promise<GuardProblem[]> {
  const workspaces = foldersUpToGitRoot(context).toReversed();
  const files = [userSettings(context), ...workspaces.map((folder) => join(folder, '.vscode/settings.json'))];
  const all = (await settingIn(context, files, 'chat.useHooks')).at(-1);
  if (all?.value === false) return [{ reason: `chat.useHooks is false in ${all.file}`, hint: 'remove that key' }];
  const folder = '~/.copilot/hooks';
  const places = (await settingIn(context, files, 'chat.hookFilesLocations')).findLast(
    ({ value }) => folder in mappingOf(value),
  );
  if (!places || mappingOf(places.value)[folder] !== false) return [];
  return [{ reason: `chat.hookFilesLocations leaves out ${folder} in ${places.file}`, hint: 'remove that entry' }];
}

function userSettings({ env, home }: Context): string {
  const folders: Record<string, string | undefined> = {
    darwin: join(home, 'Library/Application Support'),
    win32: env.APPDATA,
  };
  return join(folders[process.platform] ?? (env.XDG_CONFIG_HOME || join(home, '.config')), 'Code/User/settings.json');
}
