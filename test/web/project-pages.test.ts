import { expect, test } from 'vitest';
import { fillIn, settled, shows, useDialog } from '../support/browser.ts';
import { dialog, projectSites } from './project-site.ts';
import { button, main, row, toast } from './site.ts';
import { focusFaults, wordingFaults } from './sweeps.ts';

const startSite = projectSites();
const run = { skill: 'notes', maxCostUsd: 1.5 };
const leapDay = { cron: '0 0 29 2 *', timeZone: 'UTC', run };

test("a project's pages read plainly and work by keyboard, and claim nothing of a branch that was not read", async () => {
  const { visit, path, api, params, finished } = await startSite();
  await api.createSchedule({ params, body: { name: 'Leap notes', ...leapDay } });
  await api.createTrigger({ params, body: { name: 'Triage', run, fields: [] } });
  await api.createBudget({ body: { ...params, period: 'month', limitUsd: 20.5, action: 'stop' } });
  const { id } = await finished((await api.startRun({ params, body: run })).id);
  const page = await visit('/projects', 'admin');
  const own = ['', '/personas', '/find', '/runs', `/runs/${id}`, '/schedules', '/triggers', '/settings'];
  const faults: string[] = [];
  for (const each of [...own.map((below) => path + below), '/projects', '/runs', '/usage', '/budgets', '/runners']) {
    await page.goto(each);
    await settled(page);
    faults.push(...(await wordingFaults(page)), ...(await focusFaults(page)));
  }
  expect(faults).toEqual([]);

  const unread = { commit: null, refreshedAt: null, problem: null, proposals: [], installed: [], combined: [] };
  await page.route(`**/api/v1${path}/skills`, (route) => route.fulfill({ json: unread }));
  await page.goto(path);
  await shows(main(page), 'Its skills are not known yet');
});

test('an operator who loses the role is told that a save failed, and their schedule shows as stopped until it is taken over', async () => {
  const { visit, path, api, params } = await startSite();
  const page = await visit(`${path}/schedules`, 'operator');
  await useDialog(page, 'New schedule', { Name: 'Leap notes', Cron: leapDay.cron, Skill: 'notes' });
  await shows(toast(page), 'Created');
  await button(page, 'New schedule').click();
  await fillIn(dialog(page), { Name: 'Too late', Skill: 'notes' });
  const [{ owner }] = (await api.listSchedules({ params })).items;
  // The role goes while the request is on its way, so that the page cannot have heard of it.
  await page.route('**/api/v1/**/schedules', async (route) => {
    if (route.request().method() === 'POST')
      await api.setProjectMember({ params: { ...params, userId: owner.id }, body: { role: 'viewer' } });
    await route.continue();
  });
  await button(page, 'Create schedule').click();
  await dialog(page).waitFor({ state: 'detached' });
  await shows(toast(page), 'Only an operator');

  await api.createSchedule({ params, body: { ...leapDay, name: 'Orphan', run: { skill: 'removed' } } });
  const admin = await visit(`${path}/schedules`, 'admin');
  await shows(row(admin, 'Leap notes'), 'stopped', 'Its owner is no longer an operator');
  await shows(row(admin, 'Orphan'), 'The project cannot run removed, so its runs will fail unless');
  expect(await row(admin, 'Leap notes').innerText()).not.toContain('cannot run');
  expect(await row(admin, 'Leap notes').locator('time').count()).toBe(0);
  await button(admin, 'Edit Leap notes').click();
  await shows(dialog(admin), 'Saving takes it over from Operator');
  await button(admin, 'Save').click();
  await shows(toast(admin), 'now yours');
  expect((await api.listSchedules({ params })).items[0]).toMatchObject({ problem: null, owner: { name: 'Lead' } });
});
