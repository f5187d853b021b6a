// A whole plugin is a bundle too. It has a manifest of its own in place of a SKILL.md, and holds skills.
import { mappingOf, parseJson } from '../text/record.ts';
import { manifestName } from './manifest/manifest.ts';

export const pluginManifestPath = '.claude-plugin/plugin.json';

/** A bundle, or a report, which lists the files without their bytes. */
export interface ListedFiles {
  files: readonly { path: string; bytes?: Uint8Array }[];
}

export interface InnerSkill<File> {
  name: string;
  /** From the plugin's root. */
  folder: string;
  /** By their paths in the skill. */
  files: File[];
}

export function isPlugin(files: readonly { path: string }[]): boolean {
  return files.some(({ path }) => path === pluginManifestPath);
}

/** The skills among a plugin's files. None if the files are no plugin's. */
export function skillsInPlugin<File extends { path: string }>(files: readonly File[]): InnerSkill<File>[] {
  if (!isPlugin(files)) return [];
  return files.flatMap(({ path: manifest }) => {
    if (!manifest.endsWith(`/${manifestName}`)) return [];
    const folder = manifest.slice(0, manifest.lastIndexOf('/'));
    const own = files.flatMap((file) =>
      file.path.startsWith(`${folder}/`) ? { ...file, path: file.path.slice(folder.length + 1) } : [],
    );
    return { name: folder.split('/').at(-1)!, folder, files: own };
  });
}

/** The fields of a plugin's manifest, such as `version` and `license`. None for a skill. */
export function pluginFields(bundle: ListedFiles): Record<string, unknown> {
  return jsonIn(bundle, pluginManifestPath);
}

/** The MCP servers that a plugin starts, by name. */
export function pluginServers(bundle: ListedFiles): { name: string; file: string; settings: unknown }[] {
  if (!isPlugin(bundle.files)) return [];
  const serversIn = (file: string, fields: Record<string, unknown>) =>
    Object.entries(mappingOf(fields.mcpServers ?? fields)).map(([name, settings]) => ({ name, file, settings }));
  const inFile = (file: string) => serversIn(file, jsonIn(bundle, file));
  return ['.mcp.json', pluginFields(bundle).mcpServers ?? []]
    .flat()
    .flatMap((given) =>
      typeof given === 'string' ? inFile(given.replace(/^\.\//, '')) : serversIn(pluginManifestPath, mappingOf(given)),
    )
    .filter(({ name }, at, all) => all.findIndex((other) => other.name === name) === at);
}

function jsonIn({ files }: ListedFiles, path: string): Record<string, unknown> {
  return mappingOf(parseJson(new TextDecoder().decode(files.find((file) => file.path === path)?.bytes)));
}
