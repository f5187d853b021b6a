import type { InventorySettings } from '../../protocol/inventory.ts';
import type { Queries } from '../database/database.ts';
import { readSetting } from '../settings/settings.ts';

/** Held by whatever changes the tables of the inventory, or its switch. */
export const inventoryLock = 'inventory';

export async function inventorySettings(db: Queries): Promise<InventorySettings> {
  return { enabled: false, silentDays: 7, ...(await readSetting(db, 'inventory')) };
}
