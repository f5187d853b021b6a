import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { agentById, detectAgents } from '../../agents/agents.ts';
import { everyCatalog } from '../../catalog/catalog.ts';
import { messageOf } from '../../error.ts';
import { isInside } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { stopClasses } from '../../grant/decision/objection.ts';
import { logPath, readEntries, type LogEntry } from '../../guard/log.ts';
import { guardStatus } from '../../guard/setup/status.ts';
import { list } from '../../install/commands/list.ts';
import { packageVersion } from '../../package.ts';
import { isFolder } from '../../project/status.ts';
import { stopDays } from '../../protocol/inventory-notice.ts';
import { reportLimits, type InventoryReport } from '../../protocol/inventory-report.ts';
import { warningOnce, type Context } from '../../settings/context.ts';
import { inventoryPath, knownProjects } from '../../settings/inventory-state.ts';
import { projectHere } from '../../settings/report-in-background.ts';
import { pluginManifestPath } from '../../skill/plugin.ts';
import { Pins } from '../../trust/pins.ts';
import { describeSkill, reportedText } from './reported-skill.ts';

type Skills = InventoryReport['skills'];

/** Room for all of a report but its skills. */
const restBytes = 20_000;

/**
 * This machine's report, as it would be sent now: the user's skills, and those of each project that has been worked in.
 *
 * @example (await collectInventory(context)).skills.map(({ name }) => name)
 */
export async function collectInventory(given: Context): Promise<InventoryReport> {
  const context = { ...warningOnce(given), cwd: given.home };
  const log = readEntries(logPath(context));
  const started = [given.cwd, ...new Set(log.flatMap(({ cwd }) => cwd ?? [])), ...knownProjects(context).toReversed()];
  const projects = new Set(started.flatMap((cwd) => (isFolder(cwd) && projectHere({ ...context, cwd })) || []));

  const skills = new Map<string, Skills[number]>();
  let omitted = 0;
  // A damaged lock or an unreadable folder must not silence the whole machine.
  const leaveOut = (what: string) => (error: unknown) => {
    context.warn(`${what} is left out of the report: ${messageOf(error)}`);
    omitted++;
    return undefined;
  };
  for (const root of [undefined, ...projects]) {
    const here = { ...context, cwd: root ?? context.home };
    const pins = new Pins(here, !root);
    const project = root ? reportedText(basename(root)) : null;
    for (const skill of (await skillsOf(here, !root).catch(leaveOut(here.cwd))) ?? []) {
      const described = await describeSkill(here, pins, skill).catch(leaveOut(skill.path));
      if (!described) continue;
      const key = JSON.stringify(described.variant);
      const { copies } = skills.get(key) ?? skills.set(key, { ...described.variant, copies: [] }).get(key)!;
      if (copies.length === reportLimits.copies) omitted++;
      else copies.push({ project, status: skill.status, lastUsed: described.lastUsed });
    }
  }
  const fitting = thoseThatFit([...skills.values()]);
  return {
    machineId: machineIdOf(context),
    name: reportedText(hostname()) || 'unnamed',
    platform: process.platform,
    release: packageVersion(),
    agents: await agentsOf(context),
    stops: stopsIn(log),
    omitted: omitted + skills.size - fitting.length,
    skills: fitting,
  };
}

/** With those of plugins and, for the user, of an administrator, which no lock lists. */
async function skillsOf(context: Context, global: boolean): Promise<{ name: string; path: string; status: string }[]> {
  const listed = await list(context, { global });
  const plugins = listed.filter(({ path }) => existsSync(join(path, pluginManifestPath)));
  const catalogs = global || plugins.length > 0 ? await everyCatalog(context) : [];
  const brought = new Map<string, { name: string; path: string; status: string }>();
  for (const { name, path, realPath, origin } of catalogs.flatMap(({ skills }) => skills)) {
    const plugin = plugins.find((each) => isInside(each.path, path));
    if ((origin !== 'plugin' && origin !== 'enterprise') || !(global || plugin) || brought.has(realPath)) continue;
    // The guard holds a plugin's skills to the whole of it.
    const status = plugin?.pinned ? plugin.status : 'unmanaged';
    brought.set(realPath, { name, path, status });
  }
  return [...listed, ...brought.values()];
}

/** Revoked and forbidden skills come first, since a report is for them above all. */
function thoseThatFit(skills: Skills): Skills {
  const isRefused = ({ copies }: Skills[number]) => copies.some(({ status }) => /^(revoked|forbidden)$/.test(status));
  let room = reportLimits.bytes - restBytes;
  return skills
    .toSorted((a, b) => Number(isRefused(b)) - Number(isRefused(a)))
    .slice(0, reportLimits.skills)
    .filter((skill) => (room -= Buffer.byteLength(JSON.stringify(skill)) + 1) > 0);
}

async function agentsOf(context: Context): Promise<InventoryReport['agents']> {
  const { agents: guards } = await guardStatus(context);
  // `guard on` also prepares agents that are not here, so a guard counts as a sign only of an editor that has no other.
  const guarded = guards.flatMap(({ agent, installed }) => (installed && !agentById(agent) ? agent : []));
  return Array.from(new Set([...detectAgents(context, context.home).map(({ id }) => id), ...guarded]), (id) => {
    const status = guards.find(({ agent }) => agent === id);
    return { id, guard: !status ? 'unsupported' : status.inForce ? 'on' : status.installed ? 'blocked' : 'off' };
  });
}

function stopsIn(log: LogEntry[]): InventoryReport['stops'] {
  const since = new Date(Date.now() - stopDays * 24 * 3600_000).toISOString();
  const stops = log.filter(({ time, event }) => time >= since && ['asked', 'denied', 'refused'].includes(event));
  // An earlier release logged no class, and such a stop is not counted.
  const classOf = (entry: LogEntry) => (entry.event === 'refused' ? 'activation' : entry.class);
  return stopClasses.flatMap((name) => {
    const own = stops.filter((entry) => classOf(entry) === name);
    const asked = own.filter(({ event }) => event === 'asked').length;
    return own.length > 0 ? { class: name, asked, denied: own.length - asked } : [];
  });
}

function machineIdOf(context: Context): string {
  const path = inventoryPath(context, 'machine.json');
  const known = readStateFile<{ id: string }>(path)?.id;
  if (known) return known;
  const id = randomUUID();
  writeAtomically(path, stateText({ id }));
  return id;
}
