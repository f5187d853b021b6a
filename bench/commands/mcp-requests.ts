import { Client } from '@modelcontextprotocol/client';
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { programs } from '../../test/support/programs.ts';
import type { World } from './world.ts';

/** Starts `skillmoat mcp` for the official client. */
export async function connectMcp({ machine, places }: World) {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const server = { command: process.execPath, args: [programs.skillmoat, 'mcp'], env: machine.env };
  await client.connect(new StdioClientTransport({ ...server, cwd: (await places.project()).folder.path }));
  return client;
}

const tool = (name, input) => async (client: Client) => {
  const { isError, content } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(JSON.stringify(content));
};

export const mcpRequests = {
  'skills/list': (client: Client) => new SkillsClient(client).list(),
  'skills/get': (client: Client) => new SkillsClient(client).get('skill://skill-7/SKILL.md'),
  'resources/list': (client: Client) => client.listResources(),
  'resources/read': (client: Client) => client.readResource({ uri: 'skill://skill-7/references/guide.md' }),
  search_skills: tool('search_skills', { query: 'skill work' }),
  load_skill: tool('load_skill', { name: 'skill-7' }),
};
