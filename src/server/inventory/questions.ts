import type { SkillVariant } from '../../protocol/inventory-report.ts';
import type {
  Install,
  InstallFilters,
  InventorySkill,
  Machine,
  MachineFilters,
  SkillFilters,
} from '../../protocol/inventory.ts';
import { day, now } from '../clock.ts';
import { hasGuard, isUnguarded, type FleetCopy, type FleetMachine } from './fleet.ts';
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

export function machinesMatching(machines: Machines, silentDays: number, { q, state }: MachineFilters): Machine[] {
  const silentBefore = now(-silentDays * day);
  const part = q?.toLowerCase() ?? '';
  return machines
    .filter(({ name, member }) => name.toLowerCase().includes(part) || member.includes(part))
    .map(({ id, name, member, reportedAt, facts, copies }) => {
      const [unguarded, silent] = [isUnguarded(facts), reportedAt < silentBefore];
      return { id, name, member, reportedAt, unguarded, silent, skills: copies.length, ...facts };
    })
    .filter((machine) => !state || (state === 'either' ? machine.unguarded || machine.silent : machine[state]));
}

interface Tally extends Omit<InventorySkill, 'versions'> {
  digests: Set<string | null>;
  /** So that a machine with several copies counts once. */
  lastMachine?: FleetMachine;
}

export function skillsMatching(machines: Machines, { q, unusedDays }: SkillFilters): InventorySkill[] {
  const tallies = new Map<string, Tally>();
  const byVariant = new Map<SkillVariant, Tally>();
  const firstSeen = (variant: SkillVariant) => {
    const { name, digest } = variant;
    const tally = tallies.get(name) ?? {
      name,
      machines: 0,
      guardedMachines: 0,
      lastUsed: null,
      digests: new Set(),
      lastMachine: undefined,
    };
    tally.digests.add(digest);
    tallies.set(name, tally);
    byVariant.set(variant, tally);
    return tally;
  };
  for (const machine of machines) {
    const guarded = Number(hasGuard(machine.facts));
    for (const { variant, status, lastUsed } of machine.copies) {
      if (status === 'missing') continue;
      const tally = byVariant.get(variant) ?? firstSeen(variant);
      if (lastUsed !== null && lastUsed > (tally.lastUsed ?? '')) tally.lastUsed = lastUsed;
      if (tally.lastMachine === machine) continue;
      tally.lastMachine = machine;
      tally.machines++;
      tally.guardedMachines += guarded;
    }
  }
  const part = q?.toLowerCase() ?? '';
  const usedSince = unusedDays && now(-unusedDays * day).slice(0, 10);
  return [...tallies.values()]
    .filter(({ name, lastUsed }) => name.toLowerCase().includes(part) && (!usedSince || (lastUsed ?? '') < usedSince))
    .sort((a, b) => b.machines - a.machines || (a.name < b.name ? -1 : 1))
    .map(({ name, machines: holders, guardedMachines, lastUsed, digests }) => ({
      name,
      machines: holders,
      guardedMachines,
      versions: digests.size,
      lastUsed,
    }));
}

export function installedVersions(machines: Machines, name: string) {
  const versions = new Map<string, Pick<Install, 'source' | 'version' | 'digest'> & { holders: Set<FleetMachine> }>();
  for (const machine of machines)
    for (const { variant, status } of machine.copies) {
      if (variant.name !== name || status === 'missing') continue;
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
  return installsWhere(
    machineId ? machines.filter(({ id }) => id === machineId) : machines,
    judge,
    (copy) =>
      (!name || copy.variant.name === name) &&
      (!digest || copy.variant.digest === digest) &&
      (!only || judge(copy) !== undefined),
  );
}

/** The installs that load under `present`, and would not under `draft`. */
export function installsBrokenBy(machines: Machines, present: Judge, draft: Judge) {
  return installsWhere(machines, draft, (copy) => draft(copy) !== undefined && !present(copy));
}

function installsWhere(machines: Machines, judge: Judge, isWanted: (copy: FleetCopy) => boolean) {
  const [copies, owners, holders]: [FleetCopy[], FleetMachine[], FleetMachine[]] = [[], [], []];
  for (const machine of machines) {
    for (const copy of machine.copies) {
      if (!isWanted(copy)) continue;
      copies.push(copy);
      owners.push(machine);
    }
    if (owners.at(-1) === machine) holders.push(machine);
  }
  const at = (index: number) => copies[index] && toInstall(owners[index]!, copies[index], judge);
  return { total: copies.length, at, holders };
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
