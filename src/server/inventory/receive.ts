import { keyOf } from '../../files/hash.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { InventoryReport, MachineFacts, SkillVariant } from '../../protocol/inventory-report.ts';
import { byteOrder } from '../../text/order.ts';
import { count } from '../../text/wording.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { now } from '../clock.ts';
import { underLock, type Database, type Transaction } from '../database/database.ts';
import { readSetting, writeSetting } from '../settings/settings.ts';
import { countMachines, variantsAtOnce, type StoredCopy } from './fleet.ts';
import type { Judge } from './judge.ts';
import { inventoryLock, inventorySettings } from './settings.ts';

const mostMachines = 20_000;
/** Of one machine's new violations, the audit log names this many. */
const mostNamed = 20;

/** A member's id is part of it, so nobody can replace another's report. */
export function machineIdOf(userId: string, { machineId }: InventoryReport): string {
  return keyOf(`${userId} ${machineId}`);
}

/** Replaces a machine's report, and records the violations that its last one did not have. */
export async function receiveReport(
  database: Database,
  judge: Judge,
  actor: Actor & { id: string },
  report: InventoryReport,
): Promise<void> {
  const { machineId: _, name, skills, ...facts } = report;
  const id = machineIdOf(actor.id, report);
  const variants = new Map<string, string>();
  const copies: StoredCopy[] = [];
  const violations = new Map<string, Violation>();
  for (const { copies: own, ...variant } of skills.toSorted((a, b) => byteOrder(a.name, b.name))) {
    const text = JSON.stringify(variant);
    const variantId = keyOf(text);
    variants.set(variantId, text);
    for (const { project, status, lastUsed } of own) copies.push([variantId, project, status, lastUsed]);
    for (const status of new Set(own.map((copy) => copy.status))) {
      const refusal = judge({ variant, status });
      if (refusal) violations.set(`${variant.name} ${variant.digest}`, violationOf(variant, refusal));
    }
  }

  await underLock(database, inventoryLock, async (tx) => {
    if (!(await inventorySettings(tx)).enabled)
      throw new ApiError(409, 'inventory_off', 'your team keeps no inventory, so nothing was stored');
    const before = await tx
      .selectFrom('machines')
      .select(['facts', 'violations'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (!before && (await countMachines(tx)) >= mostMachines)
      throw new ApiError(
        409,
        'too_many_machines',
        `the inventory is at its limit of ${count(mostMachines, 'machine')}`,
      );
    await storeVariants(tx, variants);
    const row = {
      name,
      reportedAt: now(),
      revision: await nextRevision(tx),
      facts: JSON.stringify(facts),
      violations: JSON.stringify([...violations.keys()]),
      copies: JSON.stringify(copies),
    };
    await tx
      .insertInto('machines')
      .values({ id, userId: actor.id, ...row })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
      .execute();

    for (const known of JSON.parse(before?.violations ?? '[]') as string[]) violations.delete(known);
    const unguarded = before ? newlyUnguarded(JSON.parse(before.facts) as MachineFacts, facts) : [];
    if (violations.size + unguarded.length === 0) return;
    const found = [...violations.values()];
    const details = { machineId: id, skills: found.slice(0, mostNamed), total: found.length, unguarded };
    await recordAudit(tx, actor, { action: 'inventory.violation', target: name, details });
  });
}

type Violation = ReturnType<typeof violationOf>;

function violationOf({ name, digest }: SkillVariant, { status, reasons }: NonNullable<ReturnType<Judge>>) {
  return { name, digest, status, reason: reasons[0] };
}

function newlyUnguarded(before: MachineFacts, after: MachineFacts): string[] {
  const guarded = new Set(before.agents.flatMap(({ id, guard }) => (guard === 'on' ? id : [])));
  return after.agents.flatMap(({ id, guard }) => (guard !== 'on' && guarded.has(id) ? id : []));
}

async function storeVariants(tx: Transaction, variants: Map<string, string>): Promise<void> {
  const rows = Array.from(variants, ([id, variant]) => ({ id, variant }));
  while (rows.length > 0)
    await tx
      .insertInto('skillVariants')
      .values(rows.splice(0, variantsAtOnce))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

/** It is not taken from the rows, since the one with the highest may have been deleted. */
async function nextRevision(tx: Transaction): Promise<number> {
  const revision = ((await readSetting(tx, 'inventoryRevision')) ?? 0) + 1;
  await writeSetting(tx, 'inventoryRevision', revision);
  return revision;
}
