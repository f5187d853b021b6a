import { dirname, join } from 'node:path';
import { isInside, realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { mappingOf } from '../../text/record.ts';
import { agentHome, hooksFile } from '../folders.ts';
import { settingsMentioning } from '../formats/json-settings.ts';
import { geminiCli } from './adapter.ts';

/** Weakest first. Gemini CLI reads a project's only in the very folder that it is started in. */
export function geminiSettingsFiles(context: Context, project: string | undefined): string[] {
  const machine = hooksFile(context, geminiCli, true);
  const own = project ? [projectSettings(project)] : [];
  return [join(dirname(machine), 'system-defaults.json'), hooksFile(context, geminiCli, false), ...own, machine];
}

export const projectSettings = (project: string) => join(project, '.gemini/settings.json');

export const trustFile = (context: Context) =>
  context.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(agentHome(context, geminiCli), 'trustedFolders.json');

/**
 * In a folder that it does not trust, Gemini CLI runs no hook, not even the user's or an administrator's, and loads
 * no project's skill. Unset if it has yet to ask.
 */
export async function isFolderTrusted(context: Context): Promise<boolean | undefined> {
  const { env, cwd } = context;
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  const layers = await settingsMentioning(context, geminiSettingsFiles(context, undefined), 'folderTrust');
  const asks = layers.map(({ values }) => mappingOf(mappingOf(values.security).folderTrust).enabled);
  if (asks.findLast((said) => said !== undefined) === false) return true;

  const [folders] = await settingsMentioning(context, [trustFile(context)], 'TRUST');
  const [longest] = Object.entries(folders?.values ?? {})
    .filter(([path, level]) => isInside(realPath(level === 'TRUST_PARENT' ? dirname(path) : path), realPath(cwd)))
    .sort(([a], [b]) => b.length - a.length);
  return longest && longest[1] !== 'DO_NOT_TRUST';
}
