import { readFileSync } from 'node:fs';
import { hasCode, unless } from '../error.ts';

let own: string | undefined;

/** A process id and, where the system tells it, its start time, so that a reused id is not mistaken for it. */
export function processIdentity(pid = process.pid): string {
  const identify = () => `${pid}.${startTime(pid) ?? ''}`;
  return pid === process.pid ? (own ??= identify()) : identify();
}

export function isRunning(identity: string): boolean {
  const [pid, started] = identity.split('.');
  if (!started) return exists(Number(pid));
  if (process.platform === 'linux') return startTime(Number(pid)) === started;
  // A sandbox may keep `ps` from starting.
  return exists(Number(pid)) && (startTime(Number(pid)) ?? started) === started;
}

function exists(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Windows tells it only through PowerShell, which is too slow: see `exclusively`. */
function startTime(pid: number): string | undefined {
  if (process.platform === 'win32') return undefined;
  if (process.platform !== 'linux') {
    // The hook bundles this file, and importing the module would cost each of its starts.
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    const options = { env: { TZ: 'UTC', LC_ALL: 'C' }, encoding: 'utf8' } as const;
    return spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], options).stdout?.replace(/\D/g, '') || undefined;
  }
  const status = unless(['ENOENT', 'ESRCH', 'EACCES'], () => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = status?.slice(status.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}
