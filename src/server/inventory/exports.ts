import { setImmediate as otherWork } from 'node:timers/promises';
import { stopClasses } from '../../grant/decision/objection.ts';
import type { Install, InventorySkill, Machine } from '../../protocol/inventory.ts';
import { csvLines, type CsvColumns } from '../http/csv.ts';
import type { Rows } from './questions.ts';

export const machineColumns: CsvColumns<Machine> = {
  member: ({ member }) => member,
  machine: ({ name }) => name,
  platform: ({ platform }) => platform,
  release: ({ release }) => release,
  reportedAt: ({ reportedAt }) => reportedAt,
  silent: ({ silent }) => silent,
  unguarded: ({ unguarded }) => unguarded,
  agents: ({ agents }) => agents.map(({ id, guard }) => `${id}: ${guard}`).join(', '),
  skills: ({ skills }) => skills,
  omitted: ({ omitted }) => omitted,
  ...Object.fromEntries(
    stopClasses.map((name) => [
      `${name} stops`,
      ({ stops }: Machine) =>
        stops.reduce((sum, stop) => sum + (stop.class === name ? stop.asked + stop.denied : 0), 0),
    ]),
  ),
  machineId: ({ id }) => id,
};

export const skillColumns: CsvColumns<InventorySkill> = {
  skill: ({ name }) => name,
  machines: ({ machines }) => machines,
  guardedMachines: ({ guardedMachines }) => guardedMachines,
  versions: ({ versions }) => versions,
  lastUsed: ({ lastUsed }) => lastUsed,
};

export const installColumns: CsvColumns<Install> = {
  member: ({ machine }) => machine.member,
  machine: ({ machine }) => machine.name,
  project: ({ project }) => project,
  skill: ({ name }) => name,
  source: ({ source }) => source,
  version: ({ version }) => version,
  digest: ({ digest }) => digest,
  status: ({ status }) => status,
  refusals: ({ refusals }) => refusals.join('; '),
  lastUsed: ({ lastUsed }) => lastUsed,
  reportedAt: ({ machine }) => machine.reportedAt,
  machineId: ({ machine }) => machine.id,
};

const chunkLength = 64 * 1024;

/** Rows as a CSV download, with pauses in which other requests are answered. */
export function csvDownload<Row>(headers: Headers, name: string, columns: CsvColumns<Row>, rows: Rows<Row>) {
  headers.set('content-disposition', `attachment; filename="${name}.csv"`);
  return inChunks(csvLines(columns, each(rows)));
}

function* each<Row>(rows: Rows<Row>): Generator<Row> {
  for (let index = 0; index < rows.total; index++) yield rows.at(index)!;
}

async function* inChunks(lines: AsyncIterable<string>): AsyncGenerator<string> {
  let chunk = '';
  for await (const line of lines) {
    if ((chunk += line).length < chunkLength) continue;
    yield chunk;
    chunk = '';
    await otherWork();
  }
  if (chunk) yield chunk;
}
