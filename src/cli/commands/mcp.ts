import { defineCommand } from '../command.ts';

export const command = defineCommand({
  details:
    'Speaks MCP on standard input and output: the skills extension, and the tools search_skills and load_skill for ' +
    'clients without it. A skill that differs from its lock is not served.',
  async run({ context }) {
    (await import('../../mcp/server.ts')).serveCatalog(context);
  },
});
