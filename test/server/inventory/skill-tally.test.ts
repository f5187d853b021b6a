import { expect, test } from 'vitest';
import type { FleetMachine } from '../../../src/server/inventory/fleet.ts';
import { SkillTally } from '../../../src/server/inventory/skill-tally.ts';

const machine = (guard, ...copies: [name: string, digest: string, lastUsed: string | null][]) =>
  ({
    facts: { agents: [{ id: 'claude-code', guard }] },
    copies: copies.map(([name, digest, lastUsed]) => ({ variant: { name, digest }, status: 'ok', lastUsed })),
  }) as FleetMachine;

test('what a replaced or forgotten machine had is taken out of the counts, the versions and the last use', () => {
  const ada = machine('on', ['docx', 'a', null], ['pdf', 'a', '2030-01-09'], ['pdf', 'b', '2030-01-02']);
  const bob = machine('off', ['pdf', 'a', '2030-01-05']);
  const tally = new SkillTally();
  expect(tally.skillsMatching([ada, bob], {})).toEqual([
    { name: 'pdf', machines: 2, guardedMachines: 1, versions: 2, lastUsed: '2030-01-09' },
    { name: 'docx', machines: 1, guardedMachines: 1, versions: 1, lastUsed: null },
  ]);
  expect(tally.skillsMatching([machine('on', ['xlsx', 'a', null]), bob], {})).toEqual([
    { name: 'pdf', machines: 1, guardedMachines: 0, versions: 1, lastUsed: '2030-01-05' },
    { name: 'xlsx', machines: 1, guardedMachines: 1, versions: 1, lastUsed: null },
  ]);
  expect(tally.skillsMatching([], {})).toEqual([]);
  expect(tally.skillsMatching([ada], { q: 'DOC' })).toMatchObject([{ name: 'docx', machines: 1 }]);
});
