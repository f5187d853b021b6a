import { hasCode, messageOf, SkillmoatError } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import { connect } from '../../protocol/connect.ts';
import type { InventoryReport } from '../../protocol/inventory-report.ts';
import type { Context } from '../../settings/context.ts';
import { inventoryPath, isInventoryOn, mark } from '../../settings/inventory-state.ts';
import { currentServer } from '../../settings/team-credentials.ts';
import { maskSecrets } from '../../text/mask-secrets.ts';
import { collectInventory } from './collect.ts';

export interface LastReport {
  /** When the latest attempt began. */
  triedAt: string;
  sentAt?: string;
  /** Why that attempt failed. */
  problem?: string;
}

export function lastReport(context: Context): LastReport | undefined {
  return readStateFile<LastReport>(inventoryPath(context, 'last.json'));
}

/** Sends this machine's report now, and returns it. Nothing is sent unless the server asks for reports. */
export async function sendInventory(context: Context): Promise<InventoryReport> {
  const api = connect(context);
  const { enabled } = await api.getInventorySettings().catch((error: unknown) =>
    // A release without an inventory has no such route.
    hasCode(error, 'not_found') ? { enabled: false } : Promise.reject(error),
  );
  if (!enabled)
    throw new SkillmoatError('inventory_off', `${currentServer(context).url} keeps no inventory, so nothing was sent`, {
      hint: 'an admin can switch it on, on the Inventory page',
    });
  await hearFromTeam(context);
  return exclusively(inventoryPath(context, 'claims'), () => send(context));
}

/** What the background process does. Of several that wait for their turn, one reports for all. */
export async function reportIfAsked(context: Context): Promise<void> {
  const wantedAt = new Date(performance.timeOrigin).toISOString();
  await exclusively(inventoryPath(context, 'claims'), async () => {
    const { triedAt = '' } = lastReport(context) ?? {};
    if (triedAt > wantedAt && triedAt <= new Date().toISOString()) return;
    await hearFromTeam(context);
    if (isInventoryOn(context)) await send(context);
  });
}

async function send(context: Context): Promise<InventoryReport> {
  const triedAt = new Date().toISOString();
  const keep = (outcome: Omit<LastReport, 'triedAt'>) =>
    writeAtomically(inventoryPath(context, 'last.json'), stateText({ ...outcome, triedAt }));
  mark(context, 'tried');
  try {
    const report = await collectInventory(context);
    await connect(context).reportInventory({ body: report });
    keep({ sentAt: new Date().toISOString() });
    return report;
  } catch (error) {
    keep({ sentAt: lastReport(context)?.sentAt, problem: maskSecrets(messageOf(error)) });
    throw error;
  }
}
