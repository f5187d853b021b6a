import * as z from 'zod/mini';
import { time, typedText, wholeNumber } from './fields.ts';
import { inventoryReportSchema, machineFactsSchema, skillCopySchema, skillVariantSchema } from './inventory-report.ts';
import { page, paging } from './paging.ts';
import { defineRoutes } from './route.ts';

const settingsSchema = z.object({
  enabled: z.boolean(),
  /** A machine that has not reported for this long is silent. */
  silentDays: z.int().check(z.gte(1), z.lte(365)),
});
export type InventorySettings = z.output<typeof settingsSchema>;

const machineNameSchema = z.object({ id: z.string(), name: z.string(), member: z.string(), reportedAt: time });

const machineSchema = z.object({
  ...machineNameSchema.shape,
  ...machineFactsSchema.shape,
  /** It has an agent that could be guarded and is not, or has no guarded agent at all. */
  unguarded: z.boolean(),
  silent: z.boolean(),
  skills: z.int(),
});
export type Machine = z.output<typeof machineSchema>;

const installSchema = z.object({
  machine: machineNameSchema,
  ...z.pick(skillVariantSchema, { name: true, source: true, version: true, digest: true }).shape,
  ...skillCopySchema.shape,
  /** Why it is revoked or forbidden. The server judges that itself, so a machine need not have heard yet. */
  refusals: z.array(z.string()),
});
export type Install = z.output<typeof installSchema>;

const skillSchema = z.object({
  name: z.string(),
  machines: z.int(),
  /** Only these can see it used. */
  guardedMachines: z.int(),
  versions: z.int(),
  lastUsed: skillCopySchema.shape.lastUsed,
});
export type InventorySkill = z.output<typeof skillSchema>;

const versionSchema = z.extend(z.pick(installSchema, { source: true, version: true, digest: true }), {
  machines: z.int(),
});

const impactSchema = z.object({
  /** How many machines were judged. */
  reporting: z.int(),
  members: z.int(),
  machines: z.int(),
  installs: z.int(),
  /** The first of the installs that load today and would not. */
  items: z.array(installSchema),
  /** Patterns of the draft that reports hold too little to judge. */
  unjudged: z.array(z.string()),
});
export type PolicyImpact = z.output<typeof impactSchema>;

const filter = z.optional(typedText(300));
const machineFilters = { q: filter, state: z.optional(z.enum(['unguarded', 'silent', 'either'])) };
const skillFilters = { q: filter, unusedDays: z.optional(wholeNumber(1, 3650)) };
const installFilters = {
  name: filter,
  digest: filter,
  machineId: filter,
  only: z.optional(z.literal('refused')),
};
const draft = z.strictObject({ policy: z.union([z.record(z.string(), z.unknown()), z.string()]) });
const csv = { bytes: 'text/csv; charset=utf-8' };
const counted = <Item extends z.core.$ZodType>(item: Item) => z.extend(page(item), { total: z.int() });

export type MachineFilters = z.output<z.ZodMiniObject<typeof machineFilters>>;
export type SkillFilters = z.output<z.ZodMiniObject<typeof skillFilters>>;
export type InstallFilters = z.output<z.ZodMiniObject<typeof installFilters>>;

/** An admin sees every machine, and a member their own. */
export const inventoryRoutes = defineRoutes({
  getInventorySettings: {
    method: 'GET',
    path: '/api/v1/inventory/settings',
    access: 'member',
    summary: 'Say whether machines report their skills',
    response: settingsSchema,
  },
  /** Switching it off deletes every report. */
  setInventorySettings: {
    method: 'PATCH',
    path: '/api/v1/inventory/settings',
    access: 'admin',
    summary: 'Switch the inventory on or off',
    body: z.partial(z.strictObject(settingsSchema.shape)),
    response: settingsSchema,
  },
  reportInventory: {
    method: 'POST',
    path: '/api/v1/inventory/reports',
    access: 'member',
    summary: "Replace a machine's report",
    body: inventoryReportSchema,
    errors: ['409 inventory_off', '409 too_many_machines', '429 rate_limited'],
  },
  getInventorySummary: {
    method: 'GET',
    path: '/api/v1/inventory',
    access: 'member',
    summary: 'Count the machines, and what needs attention',
    response: z.object({ machines: z.int(), unguardedOrSilent: z.int(), refused: z.int() }),
  },
  /** `q` is part of a machine's name or its member's email. */
  listMachines: {
    method: 'GET',
    path: '/api/v1/inventory/machines',
    access: 'member',
    summary: 'List machines with their agents and guard',
    query: z.object({ ...paging, ...machineFilters }),
    response: counted(machineSchema),
  },
  exportMachines: {
    method: 'GET',
    path: '/api/v1/inventory/machines.csv',
    access: 'member',
    summary: 'Give the list of machines as CSV',
    query: z.object(machineFilters),
    response: csv,
  },
  getMachine: {
    method: 'GET',
    path: '/api/v1/inventory/machines/:machineId',
    access: 'member',
    summary: "Give one machine's last report, apart from its skills",
    response: machineSchema,
  },
  /** If it is still signed in, it comes back with its next report. */
  forgetMachine: {
    method: 'DELETE',
    path: '/api/v1/inventory/machines/:machineId',
    access: 'admin',
    summary: "Delete a machine's report",
  },
  /** `unusedDays` keeps those that no machine has used for that long. */
  listInventorySkills: {
    method: 'GET',
    path: '/api/v1/inventory/skills',
    access: 'member',
    summary: 'List installed skills by name, most widespread first',
    query: z.object({ ...paging, ...skillFilters }),
    response: counted(skillSchema),
  },
  exportInventorySkills: {
    method: 'GET',
    path: '/api/v1/inventory/skills.csv',
    access: 'member',
    summary: 'Give the list of installed skills as CSV',
    query: z.object(skillFilters),
    response: csv,
  },
  listInstalledVersions: {
    method: 'GET',
    path: '/api/v1/inventory/versions',
    access: 'member',
    summary: 'Count the machines that have each version of a skill',
    query: z.object({ ...paging, name: typedText(300) }),
    response: counted(versionSchema),
  },
  listInstalls: {
    method: 'GET',
    path: '/api/v1/inventory/installs',
    access: 'member',
    summary: 'List who has which skill, at which version',
    query: z.object({ ...paging, ...installFilters }),
    response: counted(installSchema),
  },
  exportInstalls: {
    method: 'GET',
    path: '/api/v1/inventory/installs.csv',
    access: 'member',
    summary: 'Give the list of installs as CSV',
    query: z.object(installFilters),
    response: csv,
  },
  /** `policy` is as for `setPolicy`. Nothing is saved. */
  previewPolicy: {
    method: 'POST',
    path: '/api/v1/inventory/policy-impact',
    access: 'admin',
    summary: 'Say whom a policy would break',
    body: draft,
    response: impactSchema,
    errors: ['422 invalid_policy'],
  },
  exportPolicyImpact: {
    method: 'POST',
    path: '/api/v1/inventory/policy-impact.csv',
    access: 'admin',
    summary: 'Give every install that a policy would break as CSV',
    body: draft,
    response: csv,
    errors: ['422 invalid_policy'],
  },
});
