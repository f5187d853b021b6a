import type { InventorySkill, SkillFilters } from '../../protocol/inventory.ts';
import { day, now } from '../clock.ts';
import { hasGuard, type FleetMachine } from './fleet.ts';

interface Tally extends Omit<InventorySkill, 'versions'> {
  /** How many copies have each digest, and each day of last use. */
  digests: Map<string | null, number>;
  days: Map<string, number>;
}

/** Counts who has each skill. From one question to the next it counts only the machines that have changed. */
export class SkillTally {
  readonly #byName = new Map<string, Tally>();
  /** It is kept, since a list that is nearly in order is quick to sort. */
  #ranked: Tally[] = [];
  #counted = new Set<FleetMachine>();

  /** The most widespread first. */
  skillsMatching(machines: readonly FleetMachine[], { q, unusedDays }: SkillFilters): InventorySkill[] {
    this.#recount(new Set(machines));
    const part = q?.toLowerCase() ?? '';
    const usedSince = unusedDays && now(-unusedDays * day).slice(0, 10);
    return this.#ranked
      .filter(({ name, lastUsed }) => (!usedSince || (lastUsed ?? '') < usedSince) && name.toLowerCase().includes(part))
      .map(({ name, machines: holders, guardedMachines, lastUsed, digests }) => ({
        name,
        machines: holders,
        guardedMachines,
        versions: digests.size,
        lastUsed,
      }));
  }

  #recount(machines: Set<FleetMachine>): void {
    for (const machine of machines) if (!this.#counted.delete(machine)) this.#count(machine, 1);
    for (const gone of this.#counted) this.#count(gone, -1);
    this.#counted = machines;
    this.#ranked = this.#ranked
      .filter((tally) => tally.machines > 0 || !this.#byName.delete(tally.name))
      .sort((a, b) => b.machines - a.machines || (a.name < b.name ? -1 : 1));
  }

  #count({ facts, copies }: FleetMachine, step: 1 | -1): void {
    const guarded = hasGuard(facts) ? step : 0;
    let previous: Tally | undefined;
    for (const { variant, status, lastUsed } of copies) {
      if (status === 'missing') continue;
      const tally = this.#tallyOf(variant.name);
      addTo(tally.digests, variant.digest, step);
      if (lastUsed !== null && addTo(tally.days, lastUsed, step))
        tally.lastUsed = [...tally.days.keys()].reduce<string | null>((a, b) => (a && a > b ? a : b), null);
      // Copies are in order of name, and a machine with several counts once.
      if (tally === previous) continue;
      previous = tally;
      tally.machines += step;
      tally.guardedMachines += guarded;
    }
  }

  #tallyOf(name: string): Tally {
    let tally = this.#byName.get(name);
    if (tally) return tally;
    tally = { name, machines: 0, guardedMachines: 0, lastUsed: null, digests: new Map(), days: new Map() };
    this.#byName.set(name, tally);
    this.#ranked.push(tally);
    return tally;
  }
}

/** Returns whether the key has come or gone. */
function addTo<Key>(counts: Map<Key, number>, key: Key, step: number): boolean {
  const before = counts.get(key) ?? 0;
  if (before + step === 0) return counts.delete(key);
  counts.set(key, before + step);
  return before === 0;
}
