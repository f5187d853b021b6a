import { join } from 'node:path';
import { readText } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { mappingOf, parseJson } from '../text/record.ts';
import { shellWord } from '../text/wording.ts';

const tomlServer = /^\[mcp_servers\.["']?([\w-]+)/gm;

/** The names of the MCP servers that the settings of Claude Code, Codex or Cursor have for a project. */
export function configuredServers({ env, home }: Context, project: string): Set<string> {
  const json = (...path: string[]) => mappingOf(parseJson(readText(join(...path))?.trim() ?? ''));
  const claude = json(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const settings = [
    claude,
    mappingOf(mappingOf(claude.projects)[project]),
    json(project, '.mcp.json'),
    ...[project, home].map((folder) => json(folder, '.cursor', 'mcp.json')),
  ];
  const codex = [env.CODEX_HOME || join(home, '.codex'), join(project, '.codex')].flatMap((folder) =>
    Array.from((readText(join(folder, 'config.toml')) ?? '').matchAll(tomlServer), ([, name]) => name!),
  );
  return new Set([...settings.flatMap(({ mcpServers }) => Object.keys(mappingOf(mcpServers))), ...codex]);
}

export function addServerCommand(name: string, url: string | undefined): string {
  return url?.startsWith('https://')
    ? `claude mcp add --transport http ${shellWord(name)} ${shellWord(url)}`
    : `claude mcp add ${shellWord(name)} -- COMMAND`;
}
