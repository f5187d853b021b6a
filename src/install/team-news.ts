import { rmSync } from 'node:fs';
import { readText } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { teamPolicyPath } from '../policy/load-policy.ts';
import type { Context } from '../settings/context.ts';
import { hasLogin, noteInventorySwitch } from '../settings/inventory-state.ts';
import { hasTeam } from '../settings/team-configured.ts';
import { writeRevocations } from '../trust/revocations.ts';

/**
 * Brings the team's policy and revocations to this machine. Call it before `loadPolicy`. If the server cannot be asked,
 * it warns, and what was last heard still holds.
 */
export async function hearFromTeam(context: Context): Promise<void> {
  if (context.offline || !hasTeam(context)) return;
  context.progress("Asking your team's server");
  const { policy, inventory, revoked, problem } = await (
    await import('../sources/kinds/team/news.ts')
  ).fetchNews(context);
  if (problem)
    context.warn(`could not ask your team's server for policy and revocations, so those last heard hold: ${problem}`);

  writeRevocations(context, revoked);
  if (inventory !== undefined && hasLogin(context)) noteInventorySwitch(context, inventory);
  const path = teamPolicyPath(context);
  if (policy === undefined || policy === (readText(path) ?? '')) return;
  if (policy) writeAtomically(path, policy);
  else rmSync(path, { force: true });
}
