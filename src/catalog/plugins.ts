import { join, resolve } from 'node:path';
import { claudeCode } from '../agents/claude-code/adapter.ts';
import { mergedSetting, type ClaudeSettings } from '../agents/claude-code/settings.ts';
import { codex } from '../agents/codex/adapter.ts';
import { codexTable } from '../agents/codex/settings.ts';
import { agentHome } from '../agents/folders.ts';
import { isInside, readText, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { mappingOf, parseStrictly, stringOf } from '../text/record.ts';
import { entriesOf, hasManifest, targetOf } from './candidates.ts';
import type { Root } from './model.ts';

/** The skill folders of the plugins that are installed in Claude Code and switched on here. */
export function claudePluginRoots(context: Context, settings: ClaudeSettings[]): Root[] {
  const folder = join(agentHome(context, claudeCode), 'plugins');
  const enabled = [...mergedSetting(settings, 'enabledPlugins')].filter(([, { value }]) => value);
  if (enabled.length === 0) return [];
  const installed = mappingOf(readJson(join(folder, 'installed_plugins.json')).plugins);
  const marketplaces = readJson(join(folder, 'known_marketplaces.json'));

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

export async function codexPluginRoots(context: Context): Promise<Root[]> {
  return Object.entries(await codexTable(context, 'plugins')).flatMap(([id, settings]) => {
    const [name = '', marketplace = ''] = id.split('@');
    const versions = join(agentHome(context, codex), 'plugins/cache', marketplace, name);
    const newest = entriesOf(versions)
      .map((entry) => entry.name)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .at(-1);
    if (!newest || mappingOf(settings).enabled === false) return [];
    const path = join(versions, newest);
    const manifest = pluginManifest(path, '.codex-plugin') ?? pluginManifest(path);
    return pluginRoots(path, manifest?.name ?? name, [manifest?.skills ?? 'skills'].flat());
  });
}

export function pluginManifest(
  path: string,
  folder = '.claude-plugin',
): { name?: string; skills: unknown } | undefined {
  const file = `${path}/${folder}/plugin.json`;
  if (!targetOf(file)?.isFile()) return undefined;
  const { name, skills } = readJson(file);
  return { name: stringOf(name), skills };
}

function pluginRoots(base: string, plugin: string, folders: unknown[]): Root[] {
  return folders
    .flatMap((folder) => (typeof folder === 'string' ? [resolve(base, folder)] : []))
    .filter((path) => isInside(realPath(base), realPath(path)))
    .map((path) => ({ path, origin: 'plugin', plugin, single: hasManifest(path) }));
}

const readJson = (path: string) => parseStrictly(readText(path)) ?? {};
