import { join, resolve } from 'node:path';
import { isInside } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { mappingOf } from '../../text/record.ts';
import { entriesOf } from '../candidates.ts';
import { agentHome } from '../folders.ts';
import { pluginManifest, pluginRoots, readJsonObject } from '../formats/plugin.ts';
import type { Root } from '../loader.ts';
import { claudeCode } from './adapter.ts';
import { mergedSetting, type ClaudeSettings } from './settings.ts';

/** The skill folders of the plugins that are installed in Claude Code and switched on here. */
export function claudePluginRoots(context: Context, settings: ClaudeSettings[]): Root[] {
  const folder = join(agentHome(context, claudeCode), 'plugins');
  const enabled = [...mergedSetting(settings, 'enabledPlugins')].filter(([, { value }]) => value);
  if (enabled.length === 0) return [];
  const installed = mappingOf(readJsonObject(join(folder, 'installed_plugins.json')).plugins);
  const marketplaces = readJsonObject(join(folder, 'known_marketplaces.json'));

  return enabled.flatMap(([id]) => {
    const [name = '', marketplaceName = ''] = id.split('@');
    const installs = [installed[id]].flat().map(mappingOf);
    const install =
      installs.find(({ projectPath }) => typeof projectPath === 'string' && isInside(projectPath, context.cwd)) ??
      installs[0]!;
    const entry = mappingOf(install.entryDeclarations);
    const { source, installLocation } = mappingOf(marketplaces[marketplaceName]);
    // A marketplace that is a local folder is read in place, not from the cached copy.
    const local = mappingOf(source).source === 'directory' && typeof installLocation === 'string';
    const path =
      local && typeof entry.relativeSource === 'string'
        ? resolve(installLocation, entry.relativeSource)
        : install.installPath;
    if (typeof path !== 'string') return [];
    const manifest = pluginManifest(path);
    const listed = [entry.skills ?? [], manifest?.skills ?? []].flat();
    // Plugins that share a marketplace's root have only the skills that their entries list.
    const sharesRoot = entry.skills !== undefined && /^\.\/?$/.test(String(entry.relativeSource));
    return pluginRoots(path, manifest?.name ?? name, sharesRoot ? listed : ['skills', ...listed]);
  });
}

/** A folder among Claude Code's skills that holds a plugin manifest brings that plugin's skills too. */
export function skillFolderPluginRoots(skillsFolder: string, settings: ClaudeSettings[]): Root[] {
  const switches = mergedSetting(settings, 'enabledPlugins');
  return entriesOf(skillsFolder).flatMap(({ name }) => {
    const path = join(skillsFolder, name);
    const manifest = pluginManifest(path);
    if (!manifest?.name || switches.get(`${manifest.name}@skills-dir`)?.value === false) return [];
    return pluginRoots(path, manifest.name, ['skills', manifest.skills ?? []].flat());
  });
}
