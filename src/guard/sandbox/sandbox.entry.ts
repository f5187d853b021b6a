import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmdirSync } from 'node:fs';
import { constants } from 'node:os';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { messageOf, unless } from '../../error.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';

/** The sandbox library reads the process's own folder and environment, so it gets a process that has the script's. */
export interface SandboxJob {
  words: string[];
  config: SandboxRuntimeConfig;
}

/** The library starts its two relays to the proxies in the background, so a quick script could find nothing listening. */
const waitForProxies =
  'tries=0; while [ -r /proc/net/tcp ] && [ $((tries += 1)) -le 500 ] && ' +
  `[ "$(cat /proc/net/tcp* | grep -c ' 0A ')" -lt 2 ]; do sleep 0.01; done`;

const freshProc = / --cap-drop ALL( --cap-add \w+)* --proc \/proc(?= )/g;

async function run({ words, config }: SandboxJob): Promise<number> {
  const hadFolder = existsSync('.claude');
  const refused = new Set<string>();
  await SandboxManager.initialize(config, async ({ host }) => {
    if (!refused.has(host))
      process.stderr.write(`skillmoat: the sandbox refused ${oneLine(host, 200)}, which is not a granted host\n`);
    refused.add(host);
    return false;
  });
  try {
    // The sandbox has a loopback of its own, so a granted local address is reached only through the proxy.
    const isLocal = config.network.allowedDomains.some((host) => /^(localhost$|\[|[\d.]+$)/.test(host));
    const line = [
      ...(isLocal ? ['unset NO_PROXY no_proxy'] : []),
      ...(process.platform === 'linux' && config.network.allowedDomains.length > 0 ? [waitForProxies] : []),
      'mkdir -p "$HOME" 2>/dev/null',
      `NODE_USE_ENV_PROXY=1 exec ${words.map(shellWord).join(' ')}`,
    ].join('; ');
    const command = withKernelSettingsReadOnly(await SandboxManager.wrapWithSandbox(line), config);
    const child = spawn('/bin/sh', ['-c', `exec ${command}`], { stdio: 'inherit' });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && child.kill(), 250).unref();
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } finally {
    SandboxManager.cleanupAfterCommand();
    await SandboxManager.reset();
    if (!hadFolder) unless(['ENOENT', 'ENOTEMPTY', 'ENOTDIR'], () => rmdirSync('.claude'));
  }
}

/** Root needs no capability to write a fresh `/proc/sys`, which the library has no setting to cover. */
function withKernelSettingsReadOnly(command: string, config: SandboxRuntimeConfig): string {
  if (process.platform !== 'linux' || process.getuid?.() !== 0 || config.enableWeakerNestedSandbox) return command;
  const covered = command.replace(freshProc, '$& --ro-bind /proc/sys /proc/sys');
  if (covered === command)
    throw new Error("the kernel's settings could not be made read-only; do not run this as root");
  return covered;
}

run(JSON.parse(process.argv[2]!) as SandboxJob).then(
  (code) => process.exit(code),
  (error: unknown) => {
    process.stderr.write(`error: the sandbox did not start: ${oneLine(messageOf(error), 400)}\n`);
    process.exit(1);
  },
);
