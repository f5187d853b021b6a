// npm run bench -- replicas [--runners 200] [--runs 10000] [--rate 25] [--lines 5] [--calm]
// Two replicas on one PostgreSQL, with simulated runners. Each run is started and watched on the replica that does not
// hold its runner. Unless --calm is given, a runner's socket is cut every second, and halfway one replica is killed.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { allPages } from '../src/protocol/all-pages.ts';
import { createClient, type Client } from '../src/protocol/client.ts';
import { isFinal } from '../src/protocol/run.ts';
import { createMachine } from '../test/support/machine.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { serve, startTeam } from '../test/support/server.ts';
import { SimulatedRunner } from '../test/support/simulated-runner.ts';
import { percentile, printHardware, printTable } from './measure.ts';

const size = (value: number) => ({ type: 'string', default: String(value) }) as const;
const { values: flags } = parseArgs({
  options: { runners: size(200), runs: size(10_000), rate: size(25), lines: size(5), calm: { type: 'boolean' } },
});
const [runnerCount, runCount, runsASecond, lineCount] = [flags.runners, flags.runs, flags.rate, flags.lines].map(
  Number,
);
const lineGapMs = 500;

const machine = createMachine();
const postgres = await startPostgres({ durable: true });
const options = {
  env: { DATABASE_URL: await postgres.createDatabase() },
  args: ['--no-runner', '--log-level', 'warn'],
};
const team = await startTeam(machine, options);
const replicas = [team, await serve(machine, options)];
const clients = replicas.map(({ url }) => createClient({ url, token: team.admin.token }));
const stations: { runner: SimulatedRunner; projectId: string }[] = [];
const latencies: number[] = [];
const tally = { badLogs: 0, cuts: 0 };
let isOver = false;

try {
  printHardware();
  for (let at = 0; at < runnerCount; at++) stations.push(await addStation(at));
  const cutting = flags.calm ? undefined : setInterval(cutOneSocket, 1000);
  const started = performance.now();
  const work: Promise<unknown>[] = [];
  for (let at = 0; at < runCount; at++) {
    const early = started + (at * 1000) / runsASecond - performance.now();
    if (early > 0) await sleep(early);
    work.push(runAndWatch(at));
    if (at === Math.floor(runCount / 2) && !flags.calm) work.push(killAndRestart());
  }
  await Promise.race([Promise.all(work), sleep(300_000, undefined, { ref: false })]);
  clearInterval(cutting);
  await report((performance.now() - started) / 1000);
} finally {
  isOver = true;
  await Promise.all(replicas.map((replica) => replica.stop()));
  await postgres.stop();
  machine.dispose();
}

async function addStation(at: number) {
  const runner = await SimulatedRunner.pair(replicas[at % 2].url, clients[0], `runner ${at}`);
  runner.onStart = (runId) => void work(runner, runId);
  void stayConnected(runner, at % 2);
  const body = { name: `project ${at}`, runnerId: runner.id, path: '/srv/project' };
  return { runner, projectId: (await persist(() => clients[0].createProject({ body }))).id };
}

/** Dials its own replica, or the other while that is down. */
async function stayConnected(runner: SimulatedRunner, home: number) {
  for (let tries = 0; !isOver; await sleep(50)) {
    const isConnected = await runner.connect(replicas[(home + tries++) % 2].url).then(
      () => true,
      () => false,
    );
    if (isConnected) await runner.closed.then(() => (tries = 0));
  }
}

async function work(runner: SimulatedRunner, runId: string) {
  for (let line = 0; line < lineCount; line++) {
    await sleep(lineGapMs);
    runner.write(runId, `${line} ${performance.now()} ${'.'.repeat(120)}`);
  }
  runner.finish(runId, { report: String(runner.runs.get(runId)!.input.arguments), costUsd: 0.01 });
}

async function runAndWatch(at: number) {
  const { runner, projectId } = stations[at % runnerCount];
  const far = replicas[0].url === runner.url ? 1 : 0;
  const onAny = <T>(call: (api: Client) => Promise<T>) => persist((tries) => call(clients[(far + tries) % 2]));
  const body = { skill: 'summary', arguments: `job ${at}`, key: `job ${at}` };
  const { id: runId } = await onAny((api) => api.startRun({ params: { projectId }, body }));

  const seen: number[] = [];
  let [offset, isFinished] = [0, false];
  await onAny(async (api) => {
    for await (const event of await api.followRun({ params: { projectId, runId }, query: { offset } })) {
      if (event.type === 'run') isFinished = isFinal(event.run.status);
      for (const entry of event.type === 'log' ? event.entries : []) {
        const [line, writtenAt] = entry.text.split(' ').map(Number);
        latencies.push(performance.now() - writtenAt);
        seen.push(line);
        offset = entry.offset;
      }
    }
    if (!isFinished || seen.length < lineCount) throw new Error('the log ended early');
  });
  if (seen.length !== lineCount || seen.some((line, index) => line !== index)) tally.badLogs++;
}

/** Tries again as a page would, for up to a minute of waiting. */
async function persist<T>(call: (tries: number) => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await call(tries);
    } catch (error) {
      if (tries > 1200 || isOver) throw error;
      await sleep(50);
    }
  }
}

function cutOneSocket() {
  void stations[(++tally.cuts * 7919) % runnerCount].runner.disconnect();
}

async function killAndRestart() {
  await replicas[1].stop('SIGKILL');
  replicas[1] = await serve(machine, { ...options, port: Number(new URL(replicas[1].url).port) });
}

async function report(seconds: number) {
  const started = stations.flatMap(({ runner }) => [...runner.runs.values()].map(({ input }) => input.arguments));
  const stored = await allPages((query) => clients[0].listRuns({ query }));
  const finishes = await allPages((query) => clients[0].listAudit({ query: { ...query, action: 'run.finish' } }));
  const succeeded = stored.filter(({ status }) => status === 'succeeded').length;
  const distinct = new Set(started).size;
  const faults = {
    'runs lost': runCount - Math.min(succeeded, distinct),
    'runs doubled': Math.max(started.length - distinct, stored.length - runCount, finishes.length - stored.length),
    'logs with a line lost or doubled': tally.badLogs,
  };
  printTable([
    ['runners', runnerCount],
    ['runs', runCount],
    ['runs a second', runCount / seconds],
    ['sockets cut', tally.cuts],
    ['replicas killed', flags.calm ? 0 : 1],
    ['starts sent again', stations.flatMap(({ runner }) => runner.asked('startRun')).length - started.length],
    ...Object.entries(faults),
    ['log lines', latencies.length],
    ...[50, 95, 99].map((share) => [`runner to viewer, p${share} (ms)`, percentile(latencies, share / 100)]),
  ]);
  const errors = replicas.flatMap(({ output }) => output.stderr.split('\n').filter((line) => line.includes('"error"')));
  if (errors.length > 0) console.log(`The replicas logged ${errors.length} errors, first:\n${errors[0]}`);
  if (Object.values(faults).some((count) => count > 0)) process.exitCode = 1;
}
