import type { Install, InstallFilters, Machine, MachineFilters } from '../../protocol/inventory.ts';
import { day, now } from '../clock.ts';
import { isUnguarded, type FleetCopy, type FleetMachine } from './fleet.ts';
import type { Judge } from './judge.ts';

type Machines = readonly FleetMachine[];

/** The rows of an answer. Each is made only when it is asked for, since there may be half a million. */
export interface Rows<Row> {
  total: number;
  at(index: number): Row | undefined;
}

export function rowsOf<Row>(rows: readonly Row[]): Rows<Row> {
  return { total: rows.length, at: (index) => rows[index] };
}

export function machinesMatching(machines: Machines, silentDays: number, { q, state }: MachineFilters): Rows<Machine> {
  const silentBefore = now(-silentDays * day);
  const part = q?.toLowerCase();
  const unguarded = ({ facts }: FleetMachine) => isUnguarded(facts);
  const silent = ({ reportedAt }: FleetMachine) => reportedAt < silentBefore;
  const states = { unguarded, silent, either: (machine: FleetMachine) => unguarded(machine) || silent(machine) };
  const found = machines.filter(
    (machine) =>
      (!state || states[state](machine)) &&
      (!part || machine.name.toLowerCase().includes(part) || machine.member.includes(part)),
  );
  const toMachine = (machine: FleetMachine): Machine => {
    const { id, name, member, reportedAt, facts, copies } = machine;
    const flags = { unguarded: unguarded(machine), silent: silent(machine) };
    return { id, name, member, reportedAt, ...flags, skills: copies.length, ...facts };
  };
  return { total: found.length, at: (index) => found[index] && toMachine(found[index]) };
}

export function installedVersions(machines: Machines, name: string) {
  const versions = new Map<string, Pick<Install, 'source' | 'version' | 'digest'> & { holders: Set<FleetMachine> }>();
  for (const machine of machines)
    for (const { variant, status } of machine.copies) {
      if (!goesBy(variant, name) || status === 'missing') continue;
      const { source, version, digest } = variant;
      const key = JSON.stringify([source, version, digest]);
      if (!versions.has(key)) versions.set(key, { source, version, digest, holders: new Set() });
      versions.get(key)!.holders.add(machine);
    }
  return Array.from(versions.values(), ({ holders, ...version }) => ({ ...version, machines: holders.size })).sort(
    (a, b) => b.machines - a.machines,
  );
}

export function installsMatching(machines: Machines, judge: Judge, { name, digest, machineId, only }: InstallFilters) {
  const fits = ({ variant }: FleetCopy) => (!name || goesBy(variant, name)) && (!digest || variant.digest === digest);
  return installsAmong(machineId ? machines.filter(({ id }) => id === machineId) : machines, judge, (machine) =>
    (only ? refusedCopies(machine, judge) : machine.copies).filter(fits),
  );
}

/** The installs that load under `present`, and would not under `draft`. */
export function installsBrokenBy(machines: Machines, present: Judge, draft: Judge) {
  return installsAmong(machines, draft, ({ copies }) => copies.filter((copy) => draft(copy) && !present(copy)));
}

/** A new report makes a new machine, and a new policy or revocation a new judge, so an entry never goes out of date. */
const refusedOn = new WeakMap<FleetMachine, { judge: Judge; copies: FleetCopy[] }>();

function refusedCopies(machine: FleetMachine, judge: Judge): FleetCopy[] {
  let known = refusedOn.get(machine);
  if (known?.judge !== judge) refusedOn.set(machine, (known = { judge, copies: machine.copies.filter(judge) }));
  return known.copies;
}

function installsAmong(machines: Machines, judge: Judge, wantedOn: (machine: FleetMachine) => FleetCopy[]) {
  const found: { machine: FleetMachine; copies: FleetCopy[]; start: number }[] = [];
  let total = 0;
  for (const machine of machines) {
    const copies = wantedOn(machine);
    if (copies.length > 0) found.push({ machine, copies, start: total });
    total += copies.length;
  }
  // Rows are asked for in order, so the search goes on from where the last one ended.
  let place = 0;
  const at = (index: number) => {
    if (index >= total) return undefined;
    if (index < found[place]!.start) place = 0;
    while (index >= (found[place + 1]?.start ?? total)) place++;
    const { machine, copies, start } = found[place]!;
    return toInstall(machine, copies[index - start]!, judge);
  };
  return { total, at, holders: found.map(({ machine }) => machine) };
}

function toInstall(
  { id, name: machineName, member, reportedAt }: FleetMachine,
  copy: FleetCopy,
  judge: Judge,
): Install {
  const { name, source, version, digest } = copy.variant;
  const { status = copy.status, reasons: refusals = [] } = judge(copy) ?? {};
  const machine = { id, name: machineName, member, reportedAt };
  return { machine, name, source, version, digest, project: copy.project, status, lastUsed: copy.lastUsed, refusals };
}

/** A copy that `--as` renamed is still that skill. */
function goesBy({ name, facts }: FleetCopy['variant'], wanted: string): boolean {
  return name === wanted || facts.originalName === wanted;
}
