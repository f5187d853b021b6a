import { setImmediate as otherWork } from 'node:timers/promises';
import { commandLine } from '../src/server/admin/with-store.ts';
import { receiveReport } from '../src/server/inventory/receive.ts';
import { addMember } from '../src/server/members/members.ts';
import { daysAgo, reported, reportOf } from '../test/server/inventory/reports.ts';
import type { Team } from '../test/support/server.ts';

const skillsEach = 100;
const [popular, ownEach, catalog] = [20, 4, 2000];

const capabilities = (seed) => [
  ...['Read', 'Grep', 'Bash(…)'].map((value) => ({ kind: 'tool', value })),
  ...['git', 'python', 'jq'].map((value) => ({ kind: 'command', value })),
  { kind: 'host', value: `api${seed % 50}.invalid` },
  { kind: 'env', value: `KEY_${seed % 20}` },
];

/** 20 skills that everyone has, 76 out of 2,000, each at one of three versions, and 4 that nobody else has. */
export function machineReport(number: number) {
  const skills = Array.from({ length: skillsEach }, (_, at) => {
    const seed = at < popular ? at : popular + ((number * 31 + at * 23) % catalog);
    const name = at < skillsEach - ownEach ? `skill-${seed}` : `own-${number}-${at}`;
    const size = { files: 8, largestBytes: 9000, totalBytes: 30_000 };
    const lastUsed = seed % 7 === 0 ? null : daysAgo((number + at) % 60).slice(0, 10);
    const copy = { project: at % 2 ? `project-${number % 40}` : null, lastUsed };
    return reported(name, {
      version: `v${(number + at) % 3}`,
      facts: { capabilities: capabilities(seed), size },
      copy,
    });
  });
  const agents = [{ id: 'claude-code', guard: number % 10 === 0 ? 'off' : 'on' }];
  return reportOf(`laptop-${number}`, skills, { agents, stops: [{ class: 'consequential', asked: 3, denied: 1 }] });
}

/** Switches the inventory on and fills it as reports would, five machines to a member. */
export async function seedFleet(team: Team, machines: number) {
  await team.admin.api.setInventorySettings({ body: { enabled: true } });
  await team.withStore(async ({ db, database }) => {
    let id = '';
    for (let number = 0; number < machines; number++) {
      const email = `owner-${number}@example.invalid`;
      if (number % 5 === 0) ({ id } = await db.transaction().execute((tx) => addMember(tx, { email, role: 'member' })));
      await receiveReport(database, () => undefined, { ...commandLine, id }, machineReport(number));
      // SQLite never yields, and the client must notice that its idle connection has been closed.
      await otherWork();
    }
  });
}
