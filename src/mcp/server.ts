import { McpServer } from '@modelcontextprotocol/server';
import { SkillsExtension } from '@modelcontextprotocol/server/ext/skills';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { packageVersion } from '../package.ts';
import { warningOnce, type Context } from '../settings/context.ts';
import { NamedSkills } from './served-skills.ts';
import { skillSource } from './skill-source.ts';
import { registerTools } from './tools.ts';

/** Serves the working folder's catalog on standard input and output, until the client hangs up or `close` is called. */
export function serveCatalog(context: Context): { close(): Promise<void> } {
  const quiet = warningOnce(context);
  const { warn } = quiet;
  const named = new NamedSkills(quiet);
  const skills = new SkillsExtension({
    source: skillSource(quiet, named),
    onWarning: ({ path, message }) => warn(`${path}: ${message}`),
  });

  return serveStdio(
    () => {
      const server = new McpServer({ name: 'skillmoat', version: packageVersion() }, { extensions: [skills] });
      registerTools(server, quiet, named);
      return server;
    },
    { onerror: (error) => warn(error.message) },
  );
}
