import { noRuntime } from '../../run/profile.ts';
import { describeRunner } from '../../runner/link/session.ts';
import { pairedRunner } from '../../runner/pairing.ts';
import { serveAsRunner } from '../../runner/serve-as-runner.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  details:
    "Pair once with --url and a code from the server's Runners page; after that, `skillmoat runner` is enough. It dials out and opens no port. Its limits are in the `runner` section of your settings, which the server cannot change. Stopping it does not stop its runs.",
  options: {
    url: { type: 'text', value: 'URL', help: 'The server to pair with' },
    code: { type: 'text', value: 'CODE', help: 'A one-use pairing code' },
    name: { type: 'text', value: 'NAME', help: "The name to pair under (default: this machine's)" },
    folder: {
      type: 'repeated',
      value: 'DIR',
      help: 'A folder that may hold projects; it is remembered (default: the folder that you pair in)',
    },
    insecure: { type: 'switch', help: 'Pair over plain HTTP with a server on another machine' },
    data: { type: 'text', value: 'DIR', help: 'Where to keep the pairing, for several runners on one machine' },
    json: { ...json, help: 'Print one JSON object for each change of status' },
  },
  async run({ context, flags }) {
    const stop = new AbortController();
    const runner = await pairedRunner({ ...context, progress() {} }, { ...flags, folders: flags.folder });
    const { name, server } = runner;
    const { folders, sourceHosts, maxPermissionMode, profiles } = describeRunner(runner);
    if (profiles.length === 0) context.warn(`${noRuntime} was found, so this runner cannot start runs`);
    if (!flags.json) {
      print(`${style.bold(name)} is a runner of ${server.url}`);
      print(style.dim(`Folders: ${folders.join(', ') || 'none'}\nSources: ${sourceHosts.join(', ')}`));
      print(style.dim(`Profiles: ${profiles.map((each) => each.name).join(', ') || 'none'}`));
      print(style.dim(`Permission mode: at most ${maxPermissionMode}`));
    }
    // A second signal finds no listener, and ends the process at once.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
    await serveAsRunner(runner, {
      signal: stop.signal,
      onStatus({ status, reason }) {
        if (flags.json) printJson({ status, reason, name, url: server.url, pid: process.pid }, 0);
        else print(status === 'online' ? style.green('Online') : `${style.yellow('Offline')}: ${reason}; trying again`);
      },
    });
  },
});
