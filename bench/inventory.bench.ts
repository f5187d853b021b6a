// npm run bench -- inventory [--engine sqlite|postgres] [--machines 5000] [--no-pages]
// The inventory's questions over machines with 100 skills each: the API, and a full load of each page in Chromium.
// A page is timed from the start of its navigation until its last change is painted.
// A machine reports before every sample, so no answer comes from an unchanged inventory.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createClient } from '../src/protocol/client.ts';
import { launchBrowser, openTab } from '../test/support/browser.ts';
import { createMachine } from '../test/support/machine.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { cookieClient, password, serve, startTeam, tokenOf } from '../test/support/server.ts';
import { machineReport, seedFleet } from './inventory-fleet.ts';
import { median, printHardware, printTable } from './measure.ts';
import { timeToContent } from './routes/pages.ts';

const { values: flags } = parseArgs({
  options: {
    engine: { type: 'string' },
    machines: { type: 'string', default: '5000' },
    'no-pages': { type: 'boolean' },
  },
});
const rounds = 5;

printHardware();
for (const engine of flags.engine ? [flags.engine] : ['sqlite', 'postgres']) await measure(engine);

async function measure(engine) {
  const machine = createMachine();
  const closers: (() => unknown)[] = [() => machine.dispose()];
  try {
    const postgres = engine === 'postgres' ? await startPostgres() : undefined;
    closers.push(() => postgres?.stop());
    const options = {
      data: join(machine.root, 'server'),
      env: postgres ? { DATABASE_URL: await postgres.createDatabase() } : {},
      args: ['--no-runner', '--log-level', 'warn'],
    };
    const team = await startTeam(machine, options);
    closers.push(() => team.stop());
    await team.admin.api.setPolicy({ body: { policy: { forbiddenCapabilities: ['host:api3.invalid'] } } });
    await seedFleet(team, Number(flags.machines));
    await team.stop();

    const server = await serve(machine, options);
    closers.push(() => server.stop());
    const api = createClient({ url: server.url, token: team.admin.token });
    const rows: [string, ...number[]][] = [
      ['first answer after a restart', await timed(() => api.getInventorySummary())],
    ];
    const sample = async (label, time: () => Promise<number>) => {
      const [times, work] = [[], []];
      for (let round = 0; round <= rounds; round++) {
        await api.reportInventory({ body: machineReport(round) });
        const before = processorMs(server.child.pid);
        times.push(await time());
        work.push(processorMs(server.child.pid) - before);
      }
      rows.push([label, median(times.slice(1)), Math.max(...times.slice(1)), median(work.slice(1))]);
    };
    const machineId = (await api.listMachines()).items[0].id;
    const policy = {
      forbiddenCapabilities: ['host:api1*', 'env:KEY_7'],
      allowedSources: ['acme/*'],
      limits: { files: 500 },
    };
    const calls = {
      report: () => api.reportInventory({ body: machineReport(1) }),
      skills: () => api.listInventorySkills(),
      'who has a skill': () => api.listInstalls({ query: { name: 'skill-1' } }),
      'revoked or forbidden': () => api.listInstalls({ query: { only: 'refused' } }),
      'unguarded or silent': () => api.listMachines({ query: { state: 'either' } }),
      unused: () => api.listInventorySkills({ query: { unusedDays: 30 } }),
      'whom a policy would break': () => api.previewPolicy({ body: { policy } }),
    };
    for (const [label, call] of Object.entries(calls)) await sample(`API: ${label}`, () => timed(call));
    rows.push(['CSV of every install', await timed(() => api.exportInstalls())]);

    if (!flags['no-pages']) {
      const browser = await launchBrowser();
      closers.push(() => browser.close());
      const admin = cookieClient(server.url);
      await admin.api.useLink({ body: { token: tokenOf(team.admin.passwordUrl), password } });
      const { page } = await openTab(browser, server.url, { cookie: admin.cookie() });
      const load = (label, address, how = {}) =>
        sample(`page: ${label}`, async () => (await timeToContent(page, address, how)).ms);
      const views = ['', '?view=refused', '?view=attention', '?view=unused', '/skill?name=skill-1'];
      for (const address of ['/account', '/policy', ...views.map((view) => `/inventory${view}`)])
        await load(address, address);
      await load('one machine', `/inventory/machines/${machineId}`);

      await page.goto('/policy?view=json');
      const editor = await page.getByLabel('Policy as JSON').elementHandle();
      const edit = async () => {
        await editor.fill(JSON.stringify({ ...policy, limits: { files: ++policy.limits.files } }));
        await page.waitForFunction(() => document.querySelector('#policy-impact[aria-busy=false] table'));
      };
      await sample('page: from an edit of the policy to whom it would break', () => timed(edit));
      // The tab keeps a draft, so each load has the whole form and whom the draft would break.
      await load('/policy with that draft', '/policy');
      await page.getByText('This would stop').waitFor();
      await load('/inventory with nothing cached', '/inventory', { uncached: true });
    }
    printTable([
      [`${flags.machines} machines on ${engine}`, 'median, ms', 'slowest, ms', "server's processor, ms"],
      ...rows,
    ]);
  } finally {
    for (const close of closers.toReversed()) await close();
  }
}

async function timed(call: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

/** How long a process's main thread has run, which other load on the machine hardly changes. Only Linux tells. */
function processorMs(pid): number {
  return process.platform === 'linux' ? parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6 : NaN;
}
