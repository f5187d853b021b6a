import { once } from 'node:events';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { createClient } from '../../../src/protocol/client.ts';
import { pathOf } from '../../../src/protocol/route.ts';
import { routes } from '../../../src/protocol/routes.ts';
import type { Team } from '../../support/server.ts';
import { eventually, follow, workshop } from './workshop.ts';

/** The runner is on `team`. The viewer is on `front`, which may be another replica. */
export function streamCases(team: Team, front: { url: string } = team) {
  const viewer = (token = team.admin.token) => createClient({ url: front.url, token });

  test('a viewer gets the log so far, then each line as it comes, and none is stored', async () => {
    const { runner, projectId, ...shop } = await workshop(team);
    const runId = await shop.running({}, viewer());
    runner.write(runId, 'one marker-of-the-log');
    const log = await follow(viewer((await shop.member('viewer')).token), { projectId, runId });
    await eventually(log.lines).toHaveLength(1);
    const long = 'ü€😀'.repeat(2000);
    runner.write(runId, long);
    await eventually(log.lines).toEqual(['one marker-of-the-log', long]);
    runner.finish(runId);
    expect(await log.ended).toBe('ended');
    expect(log.status()).toBe('succeeded');

    const again = await follow(viewer(), { projectId, runId }, 1);
    await again.ended;
    expect(again.lines()).toEqual([long]);
    const everything = await team.withStore(({ db, database }) =>
      db.transaction().execute(async (tx) => {
        const rows: unknown[] = [];
        for (const table of await database.tableNames(tx))
          for await (const some of database.readTable(tx, table)) rows.push(some);
        return JSON.stringify(rows);
      }),
    );
    expect(everything).toContain(runId);
    expect(everything + team.output.stderr).not.toContain('marker-of-the-log');
  });

  test('a log that is followed from before the start survives a broken connection, each line once', async () => {
    const { runner, projectId, ...shop } = await workshop(team);
    await shop.offline();
    const runId = await shop.start();
    const log = await follow(viewer(), { projectId, runId });
    await eventually(log.presence).toEqual(['offline']);
    await shop.online();
    await eventually(log.status).toBe('running');
    runner.write(runId, 'a');
    await eventually(log.lines).toEqual(['a']);
    await shop.offline();
    await eventually(log.presence).toEqual(['offline', 'online', 'offline']);
    runner.write(runId, 'b');
    await shop.online();
    runner.write(runId, 'c');
    runner.finish(runId);
    await log.ended;
    expect(log.lines()).toEqual(['a', 'b', 'c']);
  });

  test('a log far larger than what the server holds for one reader arrives whole', async () => {
    const { runner, projectId, ...shop } = await workshop(team);
    const runId = await shop.running();
    const lines = Array.from({ length: 1500 }, (_, at) => String(at).padEnd(8000));
    for (const line of lines) runner.write(runId, line);
    await shop.finish(runId);
    const log = await follow(viewer(), { projectId, runId });
    await log.ended;
    expect(log.lines().map(Number)).toEqual(lines.map(Number));
  });

  test("a viewer who leaves ends the runner's stream, and another runner cannot write to it", async () => {
    const [{ runner, projectId, ...shop }, other] = [await workshop(team), await workshop(team)];
    const runId = await shop.running();
    const log = await follow(viewer(), { projectId, runId });
    await eventually(() => runner.streams.size).toBe(1);
    const entries = [{ at: new Date().toISOString(), type: 'text', text: 'forged', offset: 1 }];
    other.runner.send({ type: 'log', streamId: [...runner.streams.keys()][0], entries });
    await other.finish(await other.start());
    runner.write(runId, 'real');
    await eventually(log.lines).toEqual(['real']);
    log.leave();
    await eventually(() => runner.streams.size).toBe(0);
  });

  test('the log of a finished run ends at once while its runner is offline', async () => {
    const { projectId, ...shop } = await workshop(team);
    const runId = await shop.finish(await shop.start());
    await shop.offline();
    const log = await follow(viewer(), { projectId, runId });
    expect(await log.ended).toBe('ended');
    expect(log.presence()).toEqual(['offline']);
  });

  test('an admin types in the terminal, in order, and the attach is audited', async () => {
    const { runner, projectId, ...shop } = await workshop(team);
    const runId = await shop.running();
    const echo = ({ streamId, bytes = btoa('$ ') }) => (runner.send({ type: 'terminal', streamId, bytes }), {});
    Object.assign(runner.handlers, { attachTerminal: echo, typeInTerminal: echo, resizeTerminal: () => ({}) });
    const attach = (token) =>
      new WebSocket(front.url + pathOf(routes.attachRun, { params: { projectId, runId }, query: { columns: 90 } }), {
        headers: { authorization: `Bearer ${token}` },
      });
    await expect(once(attach((await shop.member('operator')).token), 'open')).rejects.toThrow('403');

    const socket = attach(team.admin.token);
    let screen = '';
    socket.on('message', (data) => (screen += (data as Buffer).toString()));
    await once(socket, 'open');
    socket.send(JSON.stringify({ type: 'resize', columns: 100, rows: 40 }));
    for (const data of 'écho hi') socket.send(JSON.stringify({ type: 'input', data }));
    await eventually(() => screen).toBe('$ écho hi');
    const [{ streamId, columns }] = runner.asked('attachTerminal');
    expect(columns).toBe(90);
    expect(runner.asked('resizeTerminal')).toEqual([{ streamId, columns: 100, rows: 40 }]);
    runner.send({ type: 'end', streamId });
    expect((await once(socket, 'close'))[0]).toBe(1000);
    expect(await shop.audit('run.attach')).toMatchObject([{ target: runId, actor: { id: team.admin.id } }]);

    await shop.finish(runId);
    await expect(once(attach(team.admin.token), 'open')).rejects.toThrow('409');
  });
}
