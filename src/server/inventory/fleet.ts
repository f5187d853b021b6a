/*
 * Each machine is one row, which names the variants of skills that it has by the hash of their content. Every replica
 * holds all of that in memory and reads only the rows that have changed, so a question about half a million installs is
 * a loop and not a join.
 */
import { setImmediate as otherWork } from 'node:timers/promises';
import type { MachineFacts, SkillCopy, SkillVariant } from '../../protocol/inventory-report.ts';
import { inRounds } from '../background.ts';
import type { Queries } from '../database/database.ts';

export type StoredCopy = [variantId: string, SkillCopy['project'], SkillCopy['status'], SkillCopy['lastUsed']];

interface HeldVariant {
  variant: SkillVariant;
  /** A small number that no other variant has, by which an array can hold what was worked out about it. */
  slot: number;
}

export type FleetCopy = SkillCopy & HeldVariant;

export interface FleetMachine {
  id: string;
  userId: string;
  /** The member's email. */
  member: string;
  name: string;
  reportedAt: string;
  facts: MachineFacts;
  /** In order of name. */
  copies: FleetCopy[];
}

const machinesAtOnce = 100;
export const variantsAtOnce = 500;

export class Fleet {
  readonly #db: Queries;
  readonly #machines = new Map<string, FleetMachine>();
  #variants = new Map<string, HeldVariant>();
  #slots = 0;
  #revision = 0;
  #sorted: FleetMachine[] | undefined;
  readonly #catchUp = inRounds(() => this.#readChanges());

  constructor(db: Queries) {
    this.#db = db;
  }

  /** Every machine as the database has it now, by member and name. */
  async machines(): Promise<readonly FleetMachine[]> {
    await this.#catchUp();
    const key = ({ member, name, id }: FleetMachine) => `${member}\0${name}\0${id}`;
    return (this.#sorted ??= Array.from(this.#machines.values(), (machine) => ({ machine, key: key(machine) }))
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ machine }) => machine));
  }

  /** Lets go of the variants that no machine has any longer. */
  trim(): void {
    const held = new Set<SkillVariant>();
    for (const { copies } of this.#machines.values()) for (const { variant } of copies) held.add(variant);
    this.#variants = new Map([...this.#variants].filter(([, { variant }]) => held.has(variant)));
  }

  async #readChanges(): Promise<void> {
    while (await this.#readSomeChanges()) await otherWork();
    if ((await countMachines(this.#db)) === this.#machines.size) return;
    const present = new Set((await this.#db.selectFrom('machines').select('id').execute()).map(({ id }) => id));
    for (const id of this.#machines.keys()) if (!present.has(id)) this.#machines.delete(id);
    this.#sorted = undefined;
  }

  /** Resolves to whether there may be more. */
  async #readSomeChanges(): Promise<boolean> {
    const rows = await this.#db
      .selectFrom('machines')
      .innerJoin('users', 'users.id', 'userId')
      .select(['machines.id', 'userId', 'email as member', 'machines.name', 'reportedAt'])
      .select(['revision', 'facts', 'copies'])
      .where('revision', '>', this.#revision)
      .orderBy('revision')
      .limit(machinesAtOnce)
      .execute();
    const stored = rows.map(({ copies }) => JSON.parse(copies) as StoredCopy[]);
    const variants = this.#variants;
    await this.#readVariants(variants, stored.flat());
    rows.forEach(({ revision, facts, ...machine }, at) => {
      const copies: FleetCopy[] = [];
      for (const [id, project, status, lastUsed] of stored[at]!) {
        // It is gone only if this row has since been replaced or deleted.
        const held = variants.get(id);
        if (held) copies.push({ variant: held.variant, slot: held.slot, project, status, lastUsed });
      }
      this.#machines.set(machine.id, { ...machine, facts: JSON.parse(facts) as MachineFacts, copies });
      this.#revision = revision;
      this.#sorted = undefined;
    });
    return rows.length === machinesAtOnce;
  }

  async #readVariants(variants: Map<string, HeldVariant>, copies: StoredCopy[]): Promise<void> {
    const missing = [...new Set(copies.filter(([id]) => !variants.has(id)).map(([id]) => id))];
    while (missing.length > 0) {
      const some = this.#db.selectFrom('skillVariants').where('id', 'in', missing.splice(0, variantsAtOnce));
      for (const { id, variant } of await some.selectAll().execute())
        variants.set(id, { variant: JSON.parse(variant) as SkillVariant, slot: this.#slots++ });
    }
  }
}

export async function countMachines(db: Queries): Promise<number> {
  const counting = db.selectFrom('machines').select(({ fn }) => fn.countAll<number>().as('count'));
  return (await counting.executeTakeFirstOrThrow()).count;
}

export function hasGuard({ agents }: MachineFacts): boolean {
  return agents.some(({ guard }) => guard === 'on');
}

/** A machine with no agent at all has nothing to guard. */
export function isUnguarded(facts: MachineFacts): boolean {
  return facts.agents.some(({ guard }) => guard !== 'on' && (guard !== 'unsupported' || !hasGuard(facts)));
}
