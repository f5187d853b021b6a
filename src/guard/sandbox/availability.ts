import { spawnSync } from 'node:child_process';
import { adapters } from '../../agents/registry.ts';
import { findProgram } from '../../files/find-program.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { mustShareProc, type SandboxProblem } from './bubblewrap.ts';

const packages = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' };

/** The command lines that have made a sandbox. An evaluation asks before each of its runs. */
const proven = new Set<string>();

/** Why no sandbox can be made here, if none can. On Linux it tries one, since containers often forbid it. */
export function sandboxProblem({ env }: Context): SandboxProblem | undefined {
  if (process.platform === 'darwin') return undefined;
  if (process.platform !== 'linux')
    return { reason: 'the sandbox works only on Linux and macOS', hint: 'on Windows, run it inside WSL 2' };
  const missing = Object.entries(packages).flatMap(([program, name]) => (findProgram(env, program) ? [] : name));
  if (missing.length > 0) {
    return {
      reason: `the sandbox needs ${missing.join(', ')}`,
      hint: `install with your package manager, such as \`sudo apt-get install ${missing.join(' ')}\``,
    };
  }
  const proc = mustShareProc({ env }) ? '' : ' --proc /proc';
  const words = `--unshare-user --unshare-net --unshare-pid --ro-bind / /${proc} /bin/sh -c :`.split(' ');
  const program = findProgram(env, 'bwrap')!;
  const line = [program, ...words].join(' ');
  if (proven.has(line)) return undefined;
  const trial = spawnSync(program, words, { env: {}, encoding: 'utf8', timeout: 20_000 });
  if (trial.status === 0) return void proven.add(line);
  const host = adapters.find(({ sandboxVariable }) => sandboxVariable && env[sandboxVariable]);
  return {
    reason: `bubblewrap cannot make a sandbox here: ${oneLine(trial.stderr || String(trial.error), 200)}`,
    hint: host
      ? `${host.name}'s own sandbox cannot hold another, so ask the user to approve running this command outside it`
      : 'allow unprivileged user namespaces, or run it outside the container or sandbox that forbids them',
  };
}
