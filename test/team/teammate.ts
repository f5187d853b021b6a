import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { createMachine } from '../support/machine.ts';
import { scratch } from '../support/scratch.ts';
import { skillArchive, startTeam, type Team } from '../support/server.ts';

/** One real server for a test file. It is there once the tests run. */
export function sharedTeam() {
  const host = createMachine();
  const team = {} as Team;
  beforeAll(async () => void Object.assign(team, await startTeam(host)), 120_000);
  afterAll(async () => {
    await team.stop?.();
    host.dispose();
  });
  return team;
}

/** A new member at a scratch machine with Claude Code and Codex, signed in through the environment. */
export async function teammate(team: Team) {
  const machine = scratch();
  const member = await team.member();
  Object.assign(machine.env, member.env);
  machine.home.write({ '.claude/settings.json': '{}', '.codex/config.toml': '' });
  return {
    ...member,
    machine,
    home: machine.home,
    project: machine.project,
    store: async (name, files = {}) =>
      member.api.pushAccountSkill({ params: { name }, body: await skillArchive(name, files) }),
  };
}

/** Sets the team's policy until the test ends. */
export function setPolicy({ admin: { api } }: Team, policy) {
  onTestFinished(async () => {
    await api.setPolicy({ body: { policy: {} } });
  });
  return api.setPolicy({ body: { policy } });
}

/** Nothing listens here. */
export const down = { env: { SKILLMOAT_URL: 'http://127.0.0.1:9' } };

export const answer = (value) => (_request, response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
