import { dirname, join, resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, readText, realPath, statOf } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { asList, asText } from '../../text/record.ts';
import { copilotHookRoles, flatHooks } from '../formats/flat-hooks.ts';
import { settingIn } from '../formats/json-settings.ts';
import { ignoredFile } from '../formats/registration.ts';
import type { GuardProblem, HookPlace, HookSetup } from '../setup.ts';
import { copilot } from './adapter.ts';
import { copilotProjectFiles, copilotUserFiles } from './settings.ts';

// In a policy file Copilot does not read `command`, and would refuse every prompt.
const hooks = flatHooks(copilot, copilotHookRoles, 'timeoutSec', ['bash', 'powershell']);
const gitFolderLine = /^gitdir: (.+)/;
const writableByOthers = 0o022;

export const copilotSetup: HookSetup = {
  register: hooks.register,

  problems: async (context, place) => [
    ...(await hooks.problems(context, place)),
    ...(place.managed
      ? unsafePolicy(context, place)
      : await switchedOff(context, [...copilotUserFiles(context), ...repositoryFiles(context)])),
  ],

  /** The hooks are a plugin, which `disableAllHooks` stops as it does any other. No flag overrules that. */
  async forRun(context, { launcher, readable, headless, sandboxedCommands }) {
    const own = headless ? [] : copilotUserFiles(context);
    const repository = !headless || (await isTrusted(context)) ? repositoryFiles(context) : [];
    const [problem] = await switchedOff(context, [...own, ...repository]);
    if (problem)
      throw new SkillmoatError('guard_unavailable', `GitHub Copilot cannot be guarded here: ${problem.reason}`, {
        hint: 'remove that key, or choose another agent',
      });
    const plugin = join(dirname(launcher), 'copilot-plugin');
    // Copilot starts no program by a path outside the folders that it was given.
    const folders = [...new Set([...readable, ...sandboxedCommands.map(([program]) => dirname(program!))])];
    const text = JSON.stringify({ name: 'skillmoat-guard', hooks: hooks.table(launcher) });
    return {
      args: [`--plugin-dir=${plugin}`, ...folders.map((folder) => `--add-dir=${folder}`)],
      file: { path: join(plugin, 'plugin.json'), text },
    };
  },
};

function repositoryFiles(context: Context): string[] {
  return ['.claude', undefined].flatMap((folder) => copilotProjectFiles(context, context.cwd, folder));
}

async function switchedOff(context: Context, files: string[]): Promise<GuardProblem[]> {
  const off = (await settingIn(context, files, 'disableAllHooks')).findLast(({ value }) => value === true);
  const hint = 'remove that key, or run `sudo skillmoat guard on --managed`, which it cannot switch off';
  return off ? [{ reason: `disableAllHooks is set in ${off.file}`, hint }] : [];
}

/** With nobody to ask, Copilot reads a repository's settings only if it is trusted. A worktree has its repository's trust. */
async function isTrusted(context: Context): Promise<boolean> {
  const { env, cwd } = context;
  if ([env.COPILOT_ALLOW_ALL, env.GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS].includes('true')) return true;
  const root = foldersUpToGitRoot(context).at(-1)!;
  const pointer = statOf(join(root, '.git'))?.isFile() ? readText(join(root, '.git'))! : '';
  const places = [cwd, resolve(root, gitFolderLine.exec(pointer)?.[1] ?? '')].map((path) => realPath(path));
  const lists = await settingIn(context, copilotUserFiles(context), 'trustedFolders');
  const trusted = lists.flatMap(({ value }) => asList(value).map(asText));
  return trusted.some((folder) => folder && places.some((place) => isInside(realPath(folder), place)));
}

function unsafePolicy(context: Context, place: HookPlace): GuardProblem[] {
  const stats = process.platform === 'win32' ? undefined : statOf(place.file);
  if (!stats || (stats.uid === 0 && (stats.mode & writableByOthers) === 0)) return [];
  return ignoredFile(context, place, 'can be changed by others than root', 'give it to root, with the mode 644');
}
