import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../files/read.ts';
import { packageVersion } from '../../package.ts';
import type { Context } from '../../settings/context.ts';
import { mappingOf, parseStrictly } from '../../text/record.ts';
import { agentHome } from '../folders.ts';
import { claudeCode } from './adapter.ts';
import { mergedSetting, readClaudeSettings } from './settings.ts';

export const bridgePluginId = 'skillmoat-bridge@skills-dir';

export const bridgeOptionNames = [
  'projectSkills',
  'userSkills',
  'registerCommands',
  'injectCatalog',
  'interceptSkillTool',
  'preferClaudeSkills',
] as const;

export type BridgeOptions = Record<(typeof bridgeOptionNames)[number], boolean>;

export interface BridgeStatus {
  /** `blocked` by a setting of Claude Code, `broken` for a missing file, or `outdated`: another version installed it. */
  state: 'on' | 'off' | 'blocked' | 'broken' | 'outdated';
  reason?: string;
  folder: string;
  options: BridgeOptions;
}

/** Claude Code loads a plugin that stands among the user's skills, with no marketplace and no setting. */
export function bridgeFolder(context: Context): string {
  return join(agentHome(context, claudeCode), 'skills', 'skillmoat-bridge');
}

/** Holds the bridge's copy of Skillmoat. */
export function bridgeProgramHome(context: Context): string {
  return join(context.folders.data, 'bridge');
}

/** Holds what the mod keeps between sessions. */
export function bridgeListings(context: Context): string {
  return join(bridgeProgramHome(context), 'listings');
}

/** Whether the bridge works for a Claude Code started in the working folder. */
export function bridgeStatus(context: Context): BridgeStatus {
  const folder = bridgeFolder(context);
  const settings = readClaudeSettings(context, context.cwd);
  const config = mergedSetting(settings, 'pluginConfigs').get(bridgePluginId)?.value;
  const chosen = mappingOf(mappingOf(config).options);
  const options = Object.fromEntries(bridgeOptionNames.map((name) => [name, chosen[name] !== false])) as BridgeOptions;
  const status = (state: BridgeStatus['state'], reason?: string) => ({ state, reason, folder, options });

  const manifest = parseStrictly(readText(join(folder, '.claude-plugin/plugin.json')));
  if (!manifest) return status('off');
  const { entry } = parseStrictly(readText(join(folder, 'program.json'))) ?? {};
  if (typeof entry !== 'string' || ![entry, join(folder, 'hooks/register.js')].every((path) => existsSync(path)))
    return status('broken', 'some of its files are gone');

  const own = mergedSetting(settings, 'enabledPlugins').get(bridgePluginId);
  if (own?.value === false) return status('blocked', `enabledPlugins in ${own.file} switches it off`);
  for (const key of ['disableAllHooks', 'allowManagedModsOnly']) {
    const deciding = settings.findLast(({ values }) => values?.[key] !== undefined);
    if (deciding?.values![key] === true) return status('blocked', `${key} in ${deciding.file} switches it off`);
  }
  if (manifest.version !== packageVersion())
    return status('outdated', `version ${String(manifest.version)} installed it`);
  return status('on');
}
