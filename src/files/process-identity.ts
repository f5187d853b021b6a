import { readFileSync } from 'node:fs';
import { hasCode, unless } from '../error.ts';

/** A process id and, where the system tells it, its start time, so that a reused id is not mistaken for it. */
export function processIdentity(pid = process.pid): string {
  return `${pid}.${startTime(pid) ?? ''}`;
}

export function isRunning(identity: string): boolean {
  const [pid, started] = identity.split('.');
  if (started) return startTime(Number(pid)) === started;
  try {
    return Number(pid) > 0 && process.kill(Number(pid), 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function startTime(pid: number): string | undefined {
  const status = unless(['ENOENT', 'ESRCH', 'EACCES'], () => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = status?.slice(status.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}
