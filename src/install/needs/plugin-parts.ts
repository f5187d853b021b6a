import { posix } from 'node:path';
import { pluginHost } from '../../agents/agents.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { pluginManifestPath } from '../../skill/plugin.ts';
import { childPath } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { readJsonIn } from '../../sources/conventions.ts';
import { stringOf } from '../../text/record.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import type { Home } from './locate.ts';
import { pluginOf } from './siblings.ts';

const mayNamePart = /agent|workflow|mcp__plugin_/i;
/** `PLUGIN:NAME`, a name beside the word "agent", or one given as a subagent's type. */
const partName =
  /(?<!Skill\(|[\w/-])[a-z][\w-]*:([a-z][\w-]+)|([a-z][\w-]+)[`*]{1,2} (?:sub-?)?agent|subagent_type\W{1,4}([a-z][\w-]+)/g;
const pluginTool = /\bmcp__plugin_/;
const partFolders = { agents: 'agent', workflows: 'workflow' };

/** Says so if a skill calls parts of its plugin that no file in a skill can stand for. Given its `source`, it offers the plugin. */
export async function missingPlugin(
  { tree, folder }: Home,
  files: readonly SkillFile[],
  source: string | undefined,
): Promise<string[]> {
  const text = new TextDecoder().decode(files.find(({ path }) => path === manifestName)?.bytes);
  const plugin = mayNamePart.test(text) ? await pluginOf(tree, folder) : undefined;
  if (plugin === undefined || plugin === folder) return [];

  const named = new Set(Array.from(text.matchAll(partName), (match) => match[1] ?? match[2] ?? match[3]));
  const parts = pluginTool.test(text) && (await entryAt(tree, childPath(plugin, '.mcp.json'))) ? ['MCP server'] : [];
  for (const [name, noun] of Object.entries(partFolders)) {
    const entry = await entryAt(tree, childPath(plugin, name));
    const listed = entry?.kind === 'folder' ? (await tree.list([entry]))[0]! : [];
    for (const part of listed.map((each) => posix.parse(each.name).name))
      if (named.has(part)) parts.push(`${noun} ${part}`);
  }
  if (parts.length === 0) return [];
  const lacks = `it cannot work without its plugin, whose ${listSome(parts, 3)} it calls`;
  if (source === undefined) return [`${lacks}, and which only ${pluginHost.name} loads`];
  const { name } = await readJsonIn(tree, childPath(plugin, pluginManifestPath), () => {});
  const command = `skillmoat add ${shellWord(source)} --plugin ${shellWord(stringOf(name) ?? posix.basename(plugin))}`;
  return [`${lacks}; \`${command}\` installs that`];
}
