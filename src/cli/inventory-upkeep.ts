import { existsSync } from 'node:fs';
import { unless } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { inventoryPath, isInventoryOn, mark, unwritable } from '../settings/inventory-state.ts';
import { reportInBackground } from '../settings/report-in-background.ts';
import { tell } from './terminal/output.ts';
import { style } from './terminal/style.ts';

/** Tells the user, once, that their team keeps an inventory, and starts a report if one is due. */
export async function keepInventory(context: Context, changed: boolean): Promise<void> {
  if (isInventoryOn(context) && !existsSync(inventoryPath(context, 'told'))) {
    const { inventoryNotice } = await import('../protocol/inventory-notice.ts');
    tell(
      `${style.cyan('note:')} your team keeps an inventory. ${inventoryNotice} \`skillmoat inventory\` shows exactly what is sent.`,
    );
    unless(unwritable, () => mark(context, 'told'));
  }
  await reportInBackground(context, { by: 'command', changed });
}
