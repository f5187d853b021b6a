import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, hang, shell } from '../run/workshop.ts';
import { startProvider } from '../server/oidc-provider.ts';
import { fillIn, launchBrowser, openTab, shows, useDialog } from '../support/browser.ts';
import { freePort, startNginx } from '../support/nginx.ts';
import { startPostgres } from '../support/postgres.ts';
import { programs } from '../support/programs.ts';
import { runnerMachine } from '../support/runner.ts';
import { succeeds } from '../support/scratch.ts';
import { password, serve, skillArchive } from '../support/server.ts';
import { gate, heading } from './project-site.ts';
import { button, link, main, row, toast } from './site.ts';

/** Two replicas on PostgreSQL behind nginx with TLS, which sends each request to the other one. */
async function deploy(machine, settings) {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const env = {
    ...settings,
    DATABASE_URL: await postgres.createDatabase(),
    SKILLMOAT_KEY: randomBytes(32).toString('hex'),
  };
  const startReplica = async (name) => {
    const port = await freePort();
    const args = ['--url', url, '--trust-proxy', '--no-runner'];
    const server = await serve(machine, { data: machine.folder(name).path, port, env, args });
    onTestFinished(() => server.stop('SIGKILL').then(() => {}));
    return { ...server, port };
  };
  const front = await freePort();
  const url = `https://127.0.0.1:${front}`;
  const replicas = await Promise.all(['one', 'two'].map(startReplica));
  const nginx = await startNginx(
    machine,
    front,
    replicas.map(({ port }) => port),
  );
  onTestFinished(() => nginx.stop().then(() => {}));
  machine.env.NODE_EXTRA_CA_CERTS = nginx.certificate;
  return { url, replicas };
}

test('a team works through HTTPS on two replicas, and goes on when one is killed', { timeout: 300_000 }, async () => {
  const saying = (text) => (body) => ({ ...shell('ls')(body), text });
  const later = gate(saying('Still here.'));
  const shop = await runnerMachine({
    steps: [saying('Looking around.'), async (body) => ((await later.step()) as Function)(body), hang],
  });
  const [provider, browser] = await Promise.all([startProvider('okta'), launchBrowser()]);
  onTestFinished(() => (provider.stop(), browser.close()));
  const { url, replicas } = await deploy(shop.machine, provider.env);
  const { page, faults } = await openTab(browser, url, { ignoreHTTPSErrors: true });
  const call = async (path, data?) =>
    (
      await page.request.fetch(`/api/v1/${path}`, { method: data ? 'POST' : 'GET', data, headers: { origin: url } })
    ).json();

  // The first admin, and a colleague who joins through the provider.
  await page.goto(replicas[0].setupUrl);
  await fillIn(page, { Email: 'admin@localhost', Name: 'Lead', Password: password });
  await button(page, 'Create account').click();
  await link(page, 'Members').click();
  expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
  const invitation = await (
    await useDialog(page, 'Invite', { Email: 'ada@example.invalid' })
  )
    .locator('code')
    .innerText();
  await button(page, 'Done').click();
  const { page: ada } = await openTab(browser, url, { ignoreHTTPSErrors: true });
  const person = { sub: 'ada', name: 'Ada', email: 'ada@example.invalid', email_verified: true };
  await ada.route('**/authorize?*', (route) =>
    route.fulfill({ status: 302, headers: { location: provider.authorize(route.request().url(), person) } }),
  );
  await ada.goto(invitation);
  await button(ada, 'Continue with Acme').click();

  // An upload past nginx's own limit of 1 MB, its approval, and its install by the command.
  await button(ada, 'Submit a skill').click();
  const buffer = Buffer.from(
    await skillArchive('atlas', { 'map.txt': randomBytes(1_500_000).toString('hex').replace(/.{64}/g, '$&\n') }),
  );
  await ada.locator('input[accept]').setInputFiles({ name: 'atlas.tar.gz', mimeType: 'application/gzip', buffer });
  await shows(ada.getByRole('dialog'), '2 files');
  await ada.getByRole('dialog').locator('[type=submit]').click();
  await shows(toast(ada), 'atlas');
  await page.getByRole('link', { name: 'Review queue' }).click();
  await useDialog(page, 'Approve');
  await shows(toast(page), 'atlas');
  const { home } = shop.machine;
  const login = home.start(process.execPath, [programs.skillmoat, 'login', url]);
  await eventually(() => login.output.stderr).toContain(`${url}/device?code=`);
  await ada.goto(/https:\S+code=\S+/.exec(login.output.stderr)![0]);
  await button(ada, 'Approve').click();
  await shows(main(ada), 'The device is signed in');
  await succeeds(login.done);
  await succeeds(home.run('add', 'team:atlas', '-g', '-y', '--agent', 'codex'));

  // A runner dials in, and a run's log streams to the page through the loss of either replica.
  await shop.startRunner('--url', url, '--code', (await call('runners/codes', { name: 'box' })).code);
  await eventually(async () => (await call('runners')).items[0]?.status).toBe('online');
  const project = await call('projects', {
    name: 'shop',
    runnerId: (await call('runners')).items[0].id,
    path: shop.project.path,
  });
  await page.goto(`/projects/${project.id}`);
  await useDialog(page, 'Run a skill', { Skill: 'notes' });
  await shows(page.getByRole('log'), 'Looking around.');
  for (const { output } of replicas) expect(output.stderr).toContain('"route":"getMe"');
  await replicas[0].stop('SIGKILL');
  later.open();
  await shows(page.getByRole('log'), 'Still here.');
  await button(page, 'Attach').click();
  await shows(page.locator('.xterm-rows'), 'Still here.');
  await page.keyboard.press('Control+C');
  await shows(heading(page), 'cancelled');

  await link(page, 'Audit log').click();
  await fillIn(page, { "Actor's email": 'ADA', 'Action, or its subject': 'submit' });
  await shows(row(page, 'directory.submit'), 'atlas@1', '127.0.0.1');
  const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Export JSON lines').click()]);
  expect(await download.failure()).toBeNull();

  await replicas[1].stop('SIGKILL');
  await fillIn(page, { Target: 'atlas' });
  await shows(main(page), 'The server does not answer its proxy', 'Try again in a moment');
  await link(page, 'Tokens').click();
  await shows(main(page), 'This page could not be shown', 'the server is down or has been upgraded');
  expect(faults).toEqual([]);
});
