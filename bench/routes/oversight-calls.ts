import { machineReport } from '../inventory-fleet.ts';
import type { World } from './seed.ts';

/** The calls of the inventory, webhooks and retention. The webhook leads back to the same server. */
export async function oversightCalls({ team }: World) {
  const { api } = team.admin;
  const only = (call: object = {}) => ({ '': call });
  const firstMachine = async () => ({ machineId: (await api.listMachines()).items[0].id });
  const paged = async (name, query) => ({
    '': { query: { ...query, limit: 50 } },
    'second page': { query: { ...query, cursor: (await api[name]({ query: { ...query, limit: 1 } })).next } },
  });
  const filtered = (...queries: object[]) =>
    Object.fromEntries(queries.map((query) => [Object.keys(query).join(), { query }]));
  const [{ digest }] = machineReport(0).skills;
  const machines = filtered({ q: 'laptop-1' }, { state: 'either' });
  const skills = filtered({ q: 'skill-1' }, { unusedDays: 30 });
  const installs = filtered({ name: 'skill-1' }, { digest }, await firstMachine(), { only: 'refused' });
  const draft = only({ body: { policy: { forbiddenCapabilities: ['host:api1.invalid'] } } });

  const hook = { name: 'log', url: team.url, format: 'json' as const, events: ['budget' as const], enabled: false };
  const newWebhook = async () => ({ params: { webhookId: (await api.createWebhook({ body: hook })).id } });
  const webhook = await newWebhook();
  return {
    getInventorySettings: only(),
    setInventorySettings: only({ body: { silentDays: 7 } }),
    reportInventory: only(async () => ({ body: machineReport(0) })),
    getInventorySummary: only(),
    listMachines: { ...(await paged('listMachines', {})), ...machines },
    exportMachines: machines,
    getMachine: only(async () => ({ params: await firstMachine() })),
    forgetMachine: only(async () => ({ params: await firstMachine() })),
    listInventorySkills: { ...(await paged('listInventorySkills', {})), ...skills },
    exportInventorySkills: skills,
    listInstalledVersions: await paged('listInstalledVersions', { name: 'skill-1' }),
    listInstalls: { ...(await paged('listInstalls', {})), ...installs },
    exportInstalls: installs,
    previewPolicy: draft,
    exportPolicyImpact: draft,

    listWebhooks: only(),
    createWebhook: only({ body: hook }),
    updateWebhook: only({ ...webhook, body: { name: 'renamed' } }),
    deleteWebhook: only(newWebhook),
    testWebhook: only(webhook),
    listWebhookDeliveries: only({ ...webhook, query: { limit: 50, cursor: undefined } }),
    retryWebhook: only(webhook),

    getRetention: only(),
    setRetention: only({ body: { silentMachineDays: 90 } }),
    previewRetention: only({ body: { runDays: 30, auditDays: 30, rejectedVersionDays: 30 } }),
  };
}
