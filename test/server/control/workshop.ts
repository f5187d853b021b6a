import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import type { Client } from '../../../src/protocol/client.ts';
import type { RunEvent } from '../../../src/protocol/runs.ts';
import { now } from '../../../src/server/clock.ts';
import type { Team } from '../../support/server.ts';
import { SimulatedRunner } from '../../support/simulated-runner.ts';
import { deliveryHeaders } from './samples.ts';

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 30_000, interval: 20 });

export async function statusOf(api: Client, runnerId) {
  return (await api.listRunners({ query: { limit: 500 } })).items.find(({ id }) => id === runnerId)?.status;
}

/** A project of its own on a simulated runner of its own, which is connected. */
export async function workshop(team: Team, { hello = {}, project = {} } = {}) {
  const admin = team.admin.api;
  const runner = Object.assign(await SimulatedRunner.pair(team.url, admin), { hello });
  onTestFinished(() => runner.disconnect().then(() => {}));
  const online = async (url?: string) => {
    await runner.connect(url);
    await eventually(() => statusOf(admin, runner.id)).toBe('online');
  };
  await online();
  const body = { name: randomUUID(), runnerId: runner.id, path: '/srv/shop', ...project };
  const { id: projectId, name } = await admin.createProject({ body });
  const params = { projectId };
  const run = (runId) => admin.getRun({ params: { projectId, runId } });
  const start = async (request = {}, api = admin) =>
    (await api.startRun({ params, body: { skill: 'summary', ...request } })).id;
  const reaches = (runId, status) => eventually(async () => (await run(runId)).status).toBe(status);

  return {
    admin,
    runner,
    projectId,
    name,
    params,
    run,
    start,
    reaches,
    online,
    async offline() {
      await runner.disconnect();
      await eventually(() => statusOf(admin, runner.id)).toBe('offline');
    },
    async running(request = {}, api = admin) {
      const runId = await start(request, api);
      await reaches(runId, 'running');
      return runId;
    },
    async finish(runId, result: Parameters<SimulatedRunner['finish']>[1] = {}) {
      await reaches(runId, 'running');
      runner.finish(runId, result);
      await eventually(() => runner.runs.get(runId)!.acked).toBe(true);
      return runId;
    },
    async member(role: 'viewer' | 'operator') {
      const member = await team.member();
      await admin.setProjectMember({ params: { projectId, userId: member.id }, body: { role } });
      return member;
    },
    /** The project's audit entries of one action or subject, oldest first. */
    audit: async (action) => (await admin.listAudit({ query: { projectId, action } })).items.toReversed(),
  };
}

/** Gathers what `followRun` sends. */
export async function follow(api: Client, params, offset = 0) {
  const leaving = new AbortController();
  const stream = await api.followRun({ params, query: { offset }, signal: leaving.signal });
  const events: RunEvent[] = [];
  const ended = (async () => {
    for await (const event of stream) events.push(event);
  })().then(
    () => 'ended',
    () => 'cut short',
  );
  onTestFinished(() => leaving.abort());
  return {
    ended,
    leave: () => leaving.abort(),
    lines: () => events.flatMap((event) => (event.type === 'log' ? event.entries.map(({ text }) => text) : [])),
    status: () => events.findLast((event) => event.type === 'run')?.run.status,
    presence: () => events.flatMap((event) => (event.type === 'runner' ? [event.status] : [])),
  };
}

/** Moves a schedule's next firing into the past, and gives the schedule once the server has dealt with it. */
export async function fireNow(team: Team, { id, projectId }, lateMs = 1) {
  const read = async () =>
    (await team.admin.api.listSchedules({ params: { projectId } })).items.find((s) => s.id === id)!;
  await team.withStore(({ db }) =>
    db
      .updateTable('schedules')
      .set({ nextAt: now(-lateMs), lastFiring: null })
      .where('id', '=', id)
      .execute(),
  );
  await eventually(async () => (await read()).lastFiring).not.toBeNull();
  return read();
}

/** Posts a signed delivery, and gives the status and the code or run. */
export async function deliver(
  { url, secret },
  payload,
  { id = randomUUID() as string, ageSeconds = 0, sent = undefined as string | undefined } = {},
) {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const headers = deliveryHeaders(secret, body, id, ageSeconds);
  const response = await fetch(url, { method: 'POST', headers, body: sent ?? body });
  const { runId, error } = (await response.json()) as { runId: string; error?: { code: string } };
  return { outcome: error ? `${response.status} ${error.code}` : 'started', runId };
}
