import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { unless } from '../../error.ts';
import { isRunning, processIdentity } from '../../files/process-identity.ts';
import { groupBy } from '../../text/order.ts';

interface Process {
  pid: number;
  parent: number;
  group: number;
  marked: boolean;
}

interface ProcessTree {
  /** `NAME=value`, in the environment of the first process. It finds those that left their parent and group. */
  marker: string;
  /** A process of ours that leads a group, and is running or has only just ended. */
  leader?: number;
}

const graceMs = 2000;

/** Asks every process of a tree to end, and kills those that have not after a moment. It returns once all are gone. */
export async function killTree(tree: ProcessTree): Promise<void> {
  const known = new Map<number, string>();
  const started = Date.now();
  // A process stuck in the kernel outlives even SIGKILL, and must not keep the run from ending.
  while (Date.now() - started < graceMs * 5) {
    for (const [pid, identity] of known) if (!isRunning(identity)) known.delete(pid);
    const members = membersOf(tree, known);
    if (members.length === 0) return;
    const overdue = Date.now() - started > graceMs;
    for (const pid of members.filter((member) => overdue || !known.has(member))) {
      known.set(pid, processIdentity(pid));
      unless(['ESRCH', 'EPERM'], () => process.kill(pid, overdue ? 'SIGKILL' : 'SIGTERM'));
    }
    await sleep(25);
  }
}

function membersOf({ marker, leader }: ProcessTree, known: Map<number, string>): number[] {
  const all = (process.platform === 'linux' ? readProc(marker) : askPs(marker)).filter(
    ({ pid }) => pid !== process.pid,
  );
  const children = groupBy(all, ({ parent }) => parent);
  const members = new Set(all.filter(({ pid, group, marked }) => marked || group === leader || known.has(pid)));
  for (const { pid } of members) children.get(pid)?.forEach((child) => members.add(child));
  return Array.from(members, ({ pid }) => pid);
}

function readProc(marker: string): Process[] {
  const read = (path: string) => unless(['ENOENT', 'ESRCH', 'EACCES', 'EPERM'], () => readFileSync(path, 'utf8')) ?? '';
  return readdirSync('/proc').flatMap((name) => {
    const status = /^\d+$/.test(name) ? read(`/proc/${name}/stat`) : '';
    const [state, parent, group] = status.slice(status.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z' || group === '0') return [];
    const marked = `\0${read(`/proc/${name}/environ`)}`.includes(`\0${marker}\0`);
    return [{ pid: Number(name), parent: Number(parent), group: Number(group), marked }];
  });
}

function askPs(marker: string): Process[] {
  const listing = execFileSync('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,command='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 30_000,
  });
  return Array.from(listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ].*/gm), ([line, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    marked: `${line} `.includes(` ${marker} `),
  }));
}
