import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import { realPath } from '../../files/read.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import { editJson } from '../../settings/edit-json.ts';
import { holdsOnlyMade } from '../../settings/made-here.ts';
import { asList, mappingOf } from '../../text/record.ts';
import { agentHome, hooksFile } from '../folders.ts';
import { setNested, settingsMentioning } from '../formats/json-settings.ts';
import { damageIn, ignoredFile, setOurHooks } from '../formats/registration.ts';
import type { GuardProblem, HookPlace, HookSetup } from '../setup.ts';
import { geminiCli } from './adapter.ts';
import { geminiHookRoles, geminiHooks, hookName, managedHookName } from './hook-table.ts';
import { makeRunHome } from './run-home.ts';
import { geminiSettingsFiles, isFolderTrusted } from './settings.ts';

export const geminiSetup: HookSetup = {
  register: (context, { file, managed }, launcher, dryRun) =>
    editJson(
      context,
      file,
      (settings, { madeHere }) => {
        setOurHooks(file, settings, geminiHooks(launcher, managed, managed ? managedHookName(settings) : hookName));
        // Without this, a trusted project could switch every hook off.
        if (managed && (launcher || (madeHere && !settings.hooks)))
          setNested(settings, ['hooksConfig', 'enabled'], launcher ? true : undefined);
      },
      { dryRun },
    ),

  async problems(context, place) {
    const [own] = await settingsMentioning(context, [place.file], 'hooks');
    if (!own) return ignoredFile(context, place, 'is not valid JSON', 'mend it');
    const name = place.managed ? managedHookName(own.values) : hookName;
    return [
      ...unreadable(context, place),
      ...damageIn(context, place, own.values, geminiHookRoles, geminiCli),
      ...(await switchedOff(context, geminiSettingsFiles(context, context.cwd), name)),
      ...(isInUse(context) ? await untrusted(context) : []),
    ];
  },

  async forRun(context, run) {
    // A headless run reads none of the project's settings. The user's own switches are left out of the run's home.
    const user = hooksFile(context, geminiCli, false);
    const files = geminiSettingsFiles(context, run.headless ? undefined : context.cwd).filter((file) => file !== user);
    const [problem] = [...(await switchedOff(context, files)), ...(run.headless ? [] : await untrusted(context))];
    if (problem) throw new SkillmoatError('guard_unavailable', problem.reason, { kind: 'refused', hint: problem.hint });
    return { args: [], env: makeRunHome(context, run.folder, run) };
  },
};

async function switchedOff(context: Context, files: string[], name = hookName): Promise<GuardProblem[]> {
  const layers = (await settingsMentioning(context, files, 'hooksConfig')).map(({ file, values }) => ({
    where: shortPath(context, file),
    config: mappingOf(values.hooksConfig),
  }));
  const decider = layers.findLast(({ config }) => config.enabled !== undefined);
  if (decider && !decider.config.enabled)
    return [{ reason: `hooksConfig.enabled is false in ${decider.where}`, hint: 'remove that key' }];
  return layers
    .filter(({ config }) => asList([config.disabled].flat()).includes(name))
    .map(({ where }) => ({
      reason: `hooksConfig.disabled lists ${name} in ${where}`,
      hint: 'take it off that list',
    }));
}

/** `guard on` also prepares an agent that is not here, and has had no chance to trust a folder. */
function isInUse(context: Context): boolean {
  const home = agentHome(context, geminiCli);
  return (
    findProgram(context.env, geminiCli.program) !== undefined || (existsSync(home) && !holdsOnlyMade(context, home))
  );
}

async function untrusted(context: Context): Promise<GuardProblem[]> {
  if (await isFolderTrusted(context)) return [];
  const hint = 'start `gemini` here and trust the folder, if you do';
  return [{ reason: 'Gemini CLI runs no hooks in this folder, since it does not trust it', hint }];
}

function unreadable(context: Context, place: HookPlace): GuardProblem[] {
  if (readFileSync(place.file, 'utf8').startsWith('\ufeff'))
    return ignoredFile(context, place, 'starts with a byte order mark', 'save it as UTF-8 without one');
  if (!place.managed || process.platform === 'win32') return [];
  for (let path = realPath(place.file); path !== dirname(path); path = dirname(path)) {
    const { uid, mode } = statSync(path);
    if (uid !== 0 || mode & 0o022)
      return ignoredFile(context, place, 'is not safe from other users', `let only root own and write ${path}`);
  }
  return [];
}
