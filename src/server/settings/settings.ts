import { layerRefusingRun, teamPolicyName, type Policy, type PolicyFile } from '../../policy/policy.ts';
import type { TeamRevocation } from '../../protocol/directory.ts';
import type { InventorySettings } from '../../protocol/inventory.ts';
import type { Retention } from '../../protocol/retention.ts';
import type { UpstreamWatch } from '../../protocol/upstreams.ts';
import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';

interface Settings {
  /** Where the server was last started, for the links that `skillmoat admin` prints. */
  url: string;
  publicDirectory: boolean;
  /** The data key from which the signing key is derived, once that has been replaced. */
  signingScope: string;
  inventory: InventorySettings;
  /** That of the latest report. */
  inventoryRevision: number;
  retention: Retention;
  policy: { policy: PolicyFile; updatedAt: string; updatedBy?: string };
  /** Those that clients have handed back after a restore. */
  reinstatedRevocations: TeamRevocation[];
  upstreamSchedule: { runnerId: string; everyHours: number; userId: string; nextAt: string } | null;
  lastUpstreamRound: UpstreamWatch['last'];
}

export async function readSetting<Name extends keyof Settings>(
  db: Queries,
  name: Name,
): Promise<Settings[Name] | undefined> {
  const row = await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst();
  return row && (JSON.parse(row.value) as Settings[Name]);
}

export async function writeSetting<Name extends keyof Settings>(
  db: Queries,
  name: Name,
  value: Settings[Name],
): Promise<void> {
  const change = { value: JSON.stringify(value), updatedAt: now() };
  await db
    .insertInto('settings')
    .values({ name, ...change })
    .onConflict((conflict) => conflict.column('name').doUpdateSet(change))
    .execute();
}

export async function teamPolicy(db: Queries): Promise<Policy> {
  return [{ ...(await readSetting(db, 'policy'))?.policy, layer: 'team', path: teamPolicyName }];
}

/** Whether policy lists a skill under `notRunnable`, with or without its plugin's prefix. */
export function forbidsRunning(policy: Policy, skill: string): boolean {
  return layerRefusingRun(policy, [skill, skill.slice(skill.lastIndexOf(':') + 1)]) !== undefined;
}
