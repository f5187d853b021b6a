import { expect, test } from 'vitest';
import { eventually, hang, shell } from '../run/workshop.ts';
import { fillIn, shows, useDialog } from '../support/browser.ts';
import { dialog, expectAccessible, gate, heading, projectSites, region } from './project-site.ts';
import { button, link, main, row } from './site.ts';

const startSite = projectSites();
const buttonsOf = (page) => main(page).getByRole('button').allInnerTexts();
const saying = (text) => (body) => ({ ...shell('ls')(body), text });

test('a viewer watches a run that an operator cancels, and each sees only the controls of their role', async () => {
  const { visit, path, api, params, getRun } = await startSite({
    steps: [saying('Looking around.'), hang],
    policy: { maxPermissionMode: 'bypassPermissions' },
  });
  const { id } = await api.startRun({ params, body: { skill: 'notes' } });
  const viewer = await visit(`${path}/runs/${id}`, 'viewer');
  const operator = await visit(`${path}/runs/${id}`, 'operator');
  await shows(viewer.getByRole('log'), 'Looking around.');
  await shows(heading(operator), 'running');
  expect(await buttonsOf(viewer)).toEqual([]);
  await eventually(() => buttonsOf(operator)).toEqual(['Cancel run']);

  await useDialog(operator, 'Cancel run');
  await shows(heading(viewer), 'cancelled');
  expect(await getRun(id)).toMatchObject({ status: 'cancelled' });

  for (const [below, text] of Object.entries({
    '': 'Does notes work',
    '/schedules': 'There are no schedules',
    '/triggers': 'There are no triggers',
    '/settings': 'operator@example.invalid',
    '/find': 'Only an operator',
    '/inspect?source=acme/skills': 'Only an operator',
  })) {
    await viewer.goto(path + below);
    await shows(main(viewer), text);
    expect([await buttonsOf(viewer), await link(viewer, 'Find').count()]).toEqual([[], 0]);
  }
  await operator.goto('/runners');
  await shows(main(operator), 'Admins only');

  const modesOf = async (page) => {
    await page.goto(path);
    await button(page, 'Run a skill').click();
    return page.getByLabel('Permission mode').locator('option').allInnerTexts();
  };
  expect((await modesOf(operator)).at(-1)).toBe('auto');
  const admin = await visit(path, 'admin');
  expect((await modesOf(admin)).at(-1)).toBe('bypassPermissions');
  await fillIn(admin, { 'Permission mode': 'bypassPermissions' });
  await shows(dialog(admin).getByRole('alert'), 'permission checks are off');
});

test("an admin attaches to a run's terminal, which is styled under the strict policy and takes keys", async () => {
  const { visit, path, api, params } = await startSite({ steps: [saying('Looking around.'), hang] });
  const { id } = await api.startRun({ params, body: { skill: 'notes' } });
  const page = await visit(`${path}/runs/${id}`, 'admin');
  let socket;
  await page.routeWebSocket(/terminal/, (route) => void (socket = route).connectToServer());
  await page.reload();
  const terminalFiles = () =>
    page.evaluate(() => performance.getEntries().filter(({ name }) => name.includes('run-terminal')).length);
  await shows(page.getByRole('log'), 'Looking around.');
  expect(await terminalFiles()).toBe(0);
  expect((await page.request.get('/')).headers()['content-security-policy']).not.toContain('unsafe');

  await button(page, 'Attach').click();
  const screen = page.locator('.xterm-rows');
  await shows(screen, 'Looking around.');
  expect(await terminalFiles()).toBeGreaterThan(0);
  expect(await screen.evaluate((rows) => getComputedStyle(rows).fontSize)).toBe('13px');
  socket.send(Buffer.from('\x1b[38;2;255;200;100mamber\x1b[0m'));
  expect(await screen.getByText('amber').evaluate((text) => getComputedStyle(text).color)).toBe('rgb(255, 200, 100)');
  await expectAccessible(page);
  await page.keyboard.press('Shift+Escape');
  await screen.waitFor({ state: 'detached' });
  expect(await page.evaluate(() => document.adoptedStyleSheets.length)).toBe(0);

  await page.keyboard.press('Enter');
  await shows(screen, 'Looking around.');
  await page.keyboard.press('Control+C');
  await shows(heading(page), 'cancelled');
  expect((await api.listAudit({ query: { action: 'run.attach' } })).items).toHaveLength(2);
});

test('the log goes on after the server is killed and started again, with no entry lost or doubled', async () => {
  const ending = gate({ text: 'All noted.' });
  const { visit, path, killServer } = await startSite({ steps: [saying('Looking around.'), ending.step] });
  const page = await visit(path, 'operator');
  await useDialog(page, 'Run a skill', { Skill: 'notes' });
  await shows(page.getByRole('log'), 'Looking around.');
  const restart = await killServer();
  await shows(region(page, 'Log'), 'Reconnecting');
  ending.open();
  await restart();
  await shows(heading(page), 'succeeded');
  await shows(region(page, 'Log'), 'Ended');
  expect(await page.locator('.entry[data-type=text] code').allInnerTexts()).toEqual(['Looking around.', 'All noted.']);
});

test('history filters runs, usage tells unpriced use from free, and a budget that is used up stops the next run', async () => {
  const { visit, path, api, params, finished } = await startSite({
    steps: [{ text: 'One.' }, { text: 'Two.' }],
  });
  const run = async (body) => finished((await api.startRun({ params, body: { skill: 'notes', ...body } })).id);
  const priced = await run({});
  await run({ profile: 'codex' });
  await run({ skill: 'absent' });
  const cost = `$${priced.usage.costUsd!.toFixed(4)}`;

  const page = await visit('/runs', 'admin');
  const rows = () => page.locator('tbody tr').allInnerTexts();
  await eventually(rows).toEqual(['failed', 'unpriced', cost].map((text) => expect.stringContaining(text)));
  await expectAccessible(page);
  await fillIn(page, { Status: 'failed' });
  await eventually(rows).toEqual([expect.stringContaining('absent')]);
  await fillIn(page, { 'Started by': 'By you' });
  await link(page, 'Show all runs').click();
  await eventually(rows).toHaveLength(3);

  await link(page, 'Usage').click();
  await shows(main(page), '1 run is unpriced');
  await shows(page.getByRole('list', { name: 'Cost by day' }).getByRole('listitem').filter({ hasText: cost }), cost);
  await shows(region(page, 'Cost by project'), 'shop', '1 unpriced', cost);
  await shows(region(page, 'Cost by skill'), 'notes', '1 unpriced', cost);
  await expectAccessible(page);
  await link(page, '90 days').click();
  await link(region(page, 'Cost by skill'), 'notes').click();
  await eventually(() => page.getByLabel('Period').inputValue()).toBe('90');

  await link(page, 'Budgets').click();
  await useDialog(page, 'New budget', { Project: 'shop', 'Limit in US dollars': '0.0001' });
  await shows(row(page, 'shop'), `${cost} of $0.0001`, 'stopped', '1 unpriced run');
  await expectAccessible(page);
  const operator = await visit(path, 'operator');
  await useDialog(operator, 'Run notes');
  await shows(dialog(operator), 'no run starts until then');
  await shows(dialog(operator).getByRole('alert'), 'budget');
  expect((await api.listRuns()).items).toHaveLength(3);

  await useDialog(page, 'Edit the monthly budget of shop', { 'Limit in US dollars': '20' });
  await shows(row(page, 'shop'), 'of $20.00');
  await button(operator, 'Start run').click();
  await shows(heading(operator), 'succeeded');
  await operator.goto('/budgets');
  await shows(row(operator, 'shop'), 'of $20.00');
  expect(await buttonsOf(operator)).toEqual([]);
  await useDialog(page, 'Delete the monthly budget of shop');
  await shows(main(page), 'There are no budgets');
});
