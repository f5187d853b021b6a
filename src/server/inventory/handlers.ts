import { teamPolicyName } from '../../policy/policy.ts';
import { notFound } from '../../protocol/errors.ts';
import type { inventoryRoutes, MachineFilters, SkillFilters } from '../../protocol/inventory.ts';
import type { Paging } from '../../protocol/paging.ts';
import { recordAudit } from '../audit/record.ts';
import { day, minute } from '../clock.ts';
import { underLock } from '../database/database.ts';
import { nextOffset, offsetOf } from '../database/read-page.ts';
import type { Caller, Feature, Services } from '../feature.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { writeSetting } from '../settings/settings.ts';
import { csvDownload, installColumns, machineColumns, skillColumns } from './exports.ts';
import { Fleet } from './fleet.ts';
import { currentJudge, judgeBy, unjudgedPatterns } from './judge.ts';
import {
  installsBrokenBy,
  installsMatching,
  machinesMatching,
  rowsOf,
  installedVersions,
  type Rows,
} from './questions.ts';
import { machineIdOf, receiveReport } from './receive.ts';
import { inventoryLock, inventorySettings } from './settings.ts';
import { SkillTally } from './skill-tally.ts';
import { deleteUnheldVariants } from './unheld-variants.ts';

const reportsPerMinute = 60;
const impactShown = { limit: 50 };

export function inventoryFeature({ db, database }: Services): Feature<typeof inventoryRoutes> {
  const fleet = new Fleet(db);
  const tally = new SkillTally();
  const judge = currentJudge(db);
  const reports = new RateLimit(reportsPerMinute, minute);

  async function visibleTo({ role, id }: Caller) {
    const machines = await fleet.machines();
    return role === 'admin' ? machines : machines.filter(({ userId }) => userId === id);
  }
  const machinesFor = async (caller: Caller, filters: MachineFilters) =>
    machinesMatching(await visibleTo(caller), (await inventorySettings(db)).silentDays, filters);
  const skillsFor = async (caller: Caller, filters: SkillFilters) =>
    (caller.role === 'admin' ? tally : new SkillTally()).skillsMatching(await visibleTo(caller), filters);

  async function impactOf(typed: string | object) {
    const { checkPolicy } = await import('../settings/check-policy.ts');
    const [policy, machines] = [checkPolicy(typed), await fleet.machines()];
    const draft = judgeBy([{ ...policy, layer: 'team', path: teamPolicyName }]);
    return { policy, reporting: machines.length, broken: installsBrokenBy(machines, await judge(), draft) };
  }

  return {
    handlers: {
      getInventorySettings: () => inventorySettings(db),

      setInventorySettings: ({ actor, body }) =>
        underLock(database, inventoryLock, async (tx) => {
          const settings = { ...(await inventorySettings(tx)), ...body };
          await writeSetting(tx, 'inventory', settings);
          if (!settings.enabled)
            for (const table of ['machines', 'skillVariants'] as const) await tx.deleteFrom(table).execute();
          await recordAudit(tx, actor, { action: 'settings.update', target: 'inventory', details: body });
          return settings;
        }),

      async reportInventory({ caller, actor, body }) {
        reports.take(machineIdOf(caller.id, body));
        await receiveReport(database, await judge(), { ...actor, id: caller.id }, body);
      },

      async getInventorySummary({ caller }) {
        const machines = await visibleTo(caller);
        const { silentDays } = await inventorySettings(db);
        return {
          machines: machines.length,
          unguardedOrSilent: machinesMatching(machines, silentDays, { state: 'either' }).total,
          refused: installsMatching(machines, await judge(), { only: 'refused' }).total,
        };
      },

      listMachines: async ({ caller, query }) => pageOf(await machinesFor(caller, query), query),

      exportMachines: async ({ caller, query, headers }) =>
        csvDownload(headers, 'machines', machineColumns, await machinesFor(caller, query)),

      async getMachine({ caller, params }) {
        const named = (await visibleTo(caller)).filter(({ id }) => id === params.machineId);
        const machine = machinesMatching(named, (await inventorySettings(db)).silentDays, {}).at(0);
        if (!machine) throw notFound('such machine');
        return machine;
      },

      forgetMachine: ({ actor, params }) =>
        underLock(database, inventoryLock, async (tx) => {
          const deleting = tx.deleteFrom('machines').where('id', '=', params.machineId).returning('name');
          const { name } = await deleting.executeTakeFirstOrThrow(() => notFound('such machine'));
          await recordAudit(tx, actor, { action: 'inventory.forget', target: name });
        }),

      listInventorySkills: async ({ caller, query }) => pageOf(rowsOf(await skillsFor(caller, query)), query),

      exportInventorySkills: async ({ caller, query, headers }) =>
        csvDownload(headers, 'skills', skillColumns, rowsOf(await skillsFor(caller, query))),

      listInstalledVersions: async ({ caller, query }) =>
        pageOf(rowsOf(installedVersions(await visibleTo(caller), query.name)), query),

      listInstalls: async ({ caller, query }) =>
        pageOf(installsMatching(await visibleTo(caller), await judge(), query), query),

      exportInstalls: async ({ caller, query, headers }) =>
        csvDownload(
          headers,
          'installs',
          installColumns,
          installsMatching(await visibleTo(caller), await judge(), query),
        ),

      async previewPolicy({ body }) {
        const { policy, reporting, broken } = await impactOf(body.policy);
        return {
          reporting,
          members: new Set(broken.holders.map(({ userId }) => userId)).size,
          machines: broken.holders.length,
          installs: broken.total,
          items: pageOf(broken, impactShown).items,
          unjudged: unjudgedPatterns(policy),
        };
      },

      exportPolicyImpact: async ({ body, headers }) =>
        csvDownload(headers, 'policy-impact', installColumns, (await impactOf(body.policy)).broken),
    },
    chores: [
      // So that no page has to wait for a long catching up.
      {
        name: 'read the inventory',
        everyMs: minute,
        async run() {
          const machines = await fleet.machines();
          installsMatching(machines, await judge(), { only: 'refused' });
          tally.skillsMatching(machines, {});
        },
      },
      {
        name: 'forget skills that no machine has',
        everyMs: day,
        run: () => deleteUnheldVariants(database).then(() => fleet.trim()),
      },
    ],
  };
}

function pageOf<Row>(rows: Rows<Row>, paging: Paging) {
  const [start, { total }] = [offsetOf(paging), rows];
  const length = Math.max(Math.min(paging.limit, total - start), 0);
  const items = Array.from({ length }, (_, index) => rows.at(start + index)!);
  return { items, next: nextOffset(paging, start + length < total), total };
}
