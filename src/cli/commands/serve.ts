import { defaultPort } from '../../protocol/pages.ts';
import { logLevels } from '../../server/log.ts';
import { defineCommand } from '../command.ts';
import { json, data } from '../options.ts';
import { printJson, tell } from '../terminal/output.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  details:
    'It keeps its data in SQLite, or in PostgreSQL if DATABASE_URL is set, and starts one built-in runner as a separate process. Until there is an admin it prints a one-use link that makes the first. The log goes to standard error, one JSON object a line.',
  options: {
    data,
    port: { type: 'number', value: 'N', help: `The port; 0 picks a free one (default: ${defaultPort})` },
    host: { type: 'text', value: 'ADDRESS', help: 'The address to listen on (default: 127.0.0.1)' },
    url: { type: 'text', value: 'URL', help: 'The address that people use, where a proxy is in front' },
    trustProxy: { type: 'switch', help: "Take each client's address from X-Forwarded-For" },
    noRunner: { type: 'switch', help: 'Start no built-in runner' },
    logLevel: {
      type: 'text',
      value: 'LEVEL',
      choices: logLevels,
      help: 'The least level to log (default: info, or warn on a terminal)',
    },
    json,
  },
  async run({ context, flags }) {
    const { startServer } = await import('../../server/start-server.ts');
    const logLevel = flags.logLevel ?? (process.stderr.isTTY ? 'warn' : 'info');
    const { url, setupUrl, services, stop } = await startServer(context, { ...flags, logLevel, onLog: tell });
    // A second signal finds no listener, and ends the process at once.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stop());
    const listening = { url, setupUrl, data: services.folder, database: services.database.engine, pid: process.pid };
    if (flags.json) printJson(listening, 0);
    return listening;
  },
  json: () => undefined,
  view: ({ url, setupUrl, data, database }) =>
    [
      `Skillmoat is listening at ${style.bold(url)}`,
      style.dim(database === 'sqlite' ? `Data: ${data}` : 'Data: PostgreSQL'),
      ...(setupUrl ? ['', 'Open this link to make the first admin. It works once.', `  ${setupUrl}`] : []),
    ].join('\n'),
});
