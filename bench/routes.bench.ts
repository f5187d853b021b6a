// npm run bench -- routes [--engine sqlite|postgres] [--only PATTERN] [--scale 10]
// Every API route and every page, on a server of the usual size and on one of ten times that, worst growth first.
// It fails if the route table has a route or a filter, or the pages a page, that it does not time.
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import WebSocket from 'ws';
import { isBytes, pathOf, type Route } from '../src/protocol/route.ts';
import { routes } from '../src/protocol/routes.ts';
import { startProvider } from '../test/server/oidc-provider.ts';
import { launchBrowser, openTab } from '../test/support/browser.ts';
import { createMachine } from '../test/support/machine.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { cookieClient, password, startTeam, tokenOf } from '../test/support/server.ts';
import { seedFleet } from './inventory-fleet.ts';
import { median, printHardware, printTable } from './measure.ts';
import { callsOf, type Calls, type Request } from './routes/calls.ts';
import { addressesOf, declaredPages, timeToContent } from './routes/pages.ts';
import { seed, usual, type World } from './routes/seed.ts';

/** `size` is that of the answer, or of the page's text. */
type Sample = { ms: number; size: number };

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { engine: text, only: text, scale: text } });
const wanted = new RegExp(flags.only ?? '');
const scales = [1, Number(flags.scale ?? 10)];
const untimed = new Set<string>();

printHardware();
printTable([['', 'usual', 'large'], ...Object.entries(usual).map(([what, n]) => [what, n, n * scales[1]])]);
for (const engine of flags.engine ? [flags.engine] : ['sqlite', 'postgres']) await measure(engine);
if (untimed.size > 0) {
  console.error(`Not timed: ${[...untimed].join(', ')}`);
  process.exitCode = 1;
}

async function measure(engine) {
  const machine = createMachine();
  const closers: (() => unknown)[] = [() => machine.dispose()];
  try {
    const provider = await startProvider();
    const postgres = engine === 'postgres' ? await startPostgres({ durable: true }) : undefined;
    closers.push(provider.stop, () => postgres?.stop());
    const worlds: World[] = [];
    const calls: Calls[] = [];
    for (const scale of scales) {
      const team = await startTeam(machine, {
        data: join(machine.root, `server-${worlds.length}`),
        env: {
          ...provider.env,
          SKILLMOAT_WEBHOOK_HOSTS: '127.0.0.1',
          ...(postgres && { DATABASE_URL: await postgres.createDatabase() }),
        },
        args: ['--no-runner', '--log-level', 'warn'],
      });
      closers.push(() => team.stop());
      worlds.push(await seed(team, scale));
      // Seeding holds this process up while the server closes its idle connections, which it must now notice.
      await sleep(100);
      await seedFleet(team, 50 * scale);
      calls.push(await callsOf(worlds.at(-1)!, provider));
    }
    // Pages first: the calls that write add to what they show.
    print(`Pages on ${engine}`, 'text', await timePages(worlds));
    print(`Routes on ${engine}`, 'answer', await timeRoutes(worlds, calls));
  } finally {
    for (const close of closers.toReversed()) await close();
  }
}

async function timeRoutes(worlds: World[], calls: Calls[]) {
  const results = new Map<string, Sample[]>();
  for (const [name, route] of Object.entries<Route>(routes).filter(([name]) => wanted.test(name))) {
    const filters = new Set(Object.keys((route.query as { shape?: object })?.shape ?? {}));
    if (!calls[0][name]) untimed.add(name);
    for (const label of Object.keys(calls[0][name] ?? {})) {
      const samples = await inTurns(9, async (at) => {
        const call = calls[at][name][label];
        const request = typeof call === 'function' ? await call() : call;
        for (const filter of Object.keys(request.query ?? {})) filters.delete(filter);
        return send(worlds[at], route, request);
      });
      results.set(`${name} ${label}`, samples);
    }
    for (const filter of filters) untimed.add(`${name}?${filter}`);
  }
  return results;
}

async function send({ team }: World, route: Route, request: Request): Promise<Sample> {
  const { headers = { authorization: `Bearer ${team.admin.token}` } } = request;
  const url = team.url + pathOf(route, request);
  const body = (isBytes(route.body) ? request.body : JSON.stringify(request.body)) as RequestInit['body'];
  const start = performance.now();
  if (route.response === 'socket') {
    const socket = new WebSocket(url, { headers });
    await once(socket, 'open');
    socket.close();
    return { ms: performance.now() - start, size: 0 };
  }
  const response = await fetch(url, { method: route.method, headers, body, redirect: 'manual' });
  const answer = Buffer.from(await response.arrayBuffer());
  const ms = performance.now() - start;
  if (response.status >= 400 || response.headers.get('location')?.includes('error='))
    throw new Error(`${route.method} ${url} answered ${response.status}: ${answer.toString()}`);
  return { ms, size: answer.length };
}

async function timePages(worlds: World[]) {
  const results = new Map<string, Sample[]>();
  const browser = await launchBrowser();
  try {
    const sites = await Promise.all(
      worlds.map(async (world) => {
        const { api, cookie } = cookieClient(world.team.url);
        await api.useLink({ body: { token: tokenOf(world.team.admin.passwordUrl), password } });
        const admin = await openTab(browser, world.team.url, { cookie: cookie() });
        return { admin, visitor: await openTab(browser, world.team.url), addresses: await addressesOf(world) };
      }),
    );
    for (const name of declaredPages().filter((page) => wanted.test(page))) {
      if (!sites[0].addresses[name]) untimed.add(name);
      const who = name === 'SignInPage' || name === 'JoinPage' ? 'visitor' : 'admin';
      for (const label of Object.keys(sites[0].addresses[name] ?? {})) {
        const samples = await inTurns(3, (at) => timeToContent(sites[at][who].page, sites[at].addresses[name][label]));
        results.set(`${name} ${label}`, samples);
      }
    }
  } finally {
    await browser.close();
  }
  return results;
}

/** The median at each size, after one round to warm up. The sizes take turns, so other load falls on both alike. */
async function inTurns(rounds: number, sample: (size: number) => Promise<Sample>): Promise<Sample[]> {
  const samples = scales.map((): Sample[] => []);
  for (let round = 0; round <= rounds; round++) for (const [at, own] of samples.entries()) own.push(await sample(at));
  return samples.map(([first, ...rest]) => ({ ms: median(rest.map(({ ms }) => ms)), size: first.size }));
}

function print(title: string, what: string, results: Map<string, Sample[]>) {
  const rows = [...results].map(
    ([label, [small, large]]) =>
      [label, small.ms, large.ms, large.ms / small.ms, (large.size + 1) / (small.size + 1)] as const,
  );
  printTable([
    [title, 'usual, ms', 'large, ms', 'times slower', `times more ${what}`],
    ...rows.sort((a, b) => b[3] - a[3]).map((row) => [...row]),
  ]);
}
