import { randomUUID } from 'node:crypto';
import { sha256 } from '../../../src/files/hash.ts';
import type { InventoryReport } from '../../../src/protocol/inventory-report.ts';

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** A skill of `acme/skills`, as a machine reports it. */
export function reported(name, { version = 'v1', facts = {}, copy = {}, ...rest } = {}) {
  return {
    name,
    source: 'acme/skills',
    version,
    digest: `sha256:${sha256(name + version)}`,
    facts: { sourceNames: ['acme/skills'], capabilities: [], ...facts },
    copies: [{ project: null, status: 'ok', lastUsed: daysAgo(0).slice(0, 10), ...copy }],
    ...rest,
  };
}

/** A guarded machine's report. */
export function reportOf(name, skills, more = {}): InventoryReport {
  const agents = [{ id: 'claude-code', guard: 'on' as const }];
  const machine = { machineId: randomUUID(), name, platform: 'linux', release: '0.2.0' };
  return { ...machine, agents, stops: [], omitted: 0, skills, ...more };
}
