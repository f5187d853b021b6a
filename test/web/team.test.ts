import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { accessibilityFaults, fillIn, shows, useDialog } from '../support/browser.ts';
import { password, skillArchive } from '../support/server.ts';
import { join } from './sample-team.ts';
import { button, link, main, row, sharedSite, toast } from './site.ts';

const site = sharedSite();
let lead;
beforeAll(async () => void (lead = await join(site.team, 'Lead', 'admin')));

test('a token is shown once, works, and stops working when it is revoked', async () => {
  const page = await site.visit('/tokens', lead);
  const dialog = await useDialog(page, 'New token', { Name: 'deploy job', Expires: '30' });
  const token = await dialog.locator('.copyable code').innerText();
  const api = createClient({ url: site.team.url, token });
  expect(await api.getMe()).toMatchObject({ id: lead.id });
  await button(page, 'Done').click();
  await shows(row(page, 'deploy job'), token.slice(0, 8));
  expect(await page.content()).not.toContain(token);

  await useDialog(page, 'Revoke deploy job');
  await shows(main(page), 'There are no tokens');
  await expect(api.getMe()).rejects.toMatchObject({ status: 401 });
});

test('an admin changes a role, disables a member and withdraws an invitation', async () => {
  const { email, api } = await site.team.member('colleague');
  await lead.api.createInvitation({ body: { email: 'late@example.invalid' } });
  const page = await site.visit('/members', lead);
  await useDialog(page, `Edit ${email}`, { Role: 'admin' });
  await shows(row(page, email), 'admin');
  expect(await api.getMe()).toMatchObject({ role: 'admin' });
  await useDialog(page, `Edit ${email}`, { Disabled: true });
  await shows(row(page, email), 'disabled', 'admin');

  const sent: string[] = [];
  page.on('request', (request) => sent.push(request.method()));
  await button(page, 'Withdraw the invitation for late@example.invalid').evaluate(
    (twice) => (twice.click(), twice.click()),
  );
  await shows(toast(page), 'Withdrew');
  expect(sent.filter((method) => method === 'DELETE')).toHaveLength(1);
  expect((await lead.api.listInvitations()).items).toEqual([]);
});

test("the policy's form keeps what it has no field for, and an empty allow-list stays one", async () => {
  const waivers = [{ digest: `sha256:${'0'.repeat(64)}`, rule: 'padding', reason: 'a wide table' }];
  await lead.api.setPolicy({ body: { policy: { waivers, allowedHosts: [], requirePins: true } } });
  const page = await site.visit('/policy', lead);
  await fillIn(page, {
    'Allowed sources': ' acme/*\n\n  ./skills/* \n',
    'Approved folders': 'skills',
    'Most files': '500',
    'Cost without approval, in US dollars': '0',
  });
  await page.getByLabel('Require pins').uncheck();
  for (const label of ['Require approval in a lock', 'Strict tool lists', 'Confirm every script'])
    await page.getByLabel(label).check();
  await link(page, 'JSON').click();
  await link(page, 'Form').click();
  await button(page, 'Save policy').click();
  await shows(toast(page), 'Saved the policy');
  await shows(main(page), "nobody can install from this server's directory");
  expect((await lead.api.getPolicy()).policy).toEqual({
    waivers,
    allowedHosts: [],
    allowedSources: ['acme/*', './skills/*'],
    limits: { files: 500 },
    requireApproved: true,
    approvedPaths: ['skills'],
    strictTools: true,
    confirmScripts: true,
    autoApproveCostUsd: 0,
  });
});

test("a page that is behind undoes no other admin's change", async () => {
  await lead.api.setPolicy({ body: { policy: {} } });
  const page = await site.visit('/policy', lead);
  await fillIn(page, { 'Most files': '400' });
  await lead.api.setPolicy({ body: { policy: { requirePins: true } } });
  await button(page, 'Save policy').click();
  await shows(main(page), 'nothing was saved', 'Someone has changed the policy');
  expect(await page.getByLabel('Most files').inputValue()).toBe('400');
  await button(page, 'Drop my edits and load it').click();
  await fillIn(page, { 'Most files': '400' });
  await button(page, 'Save policy').click();
  await shows(toast(page), 'Saved the policy');
  expect((await lead.api.getPolicy()).policy).toEqual({ requirePins: true, limits: { files: 400 } });

  const { id, email } = await site.team.member('leaver');
  await page.goto('/members');
  await button(page, `Edit ${email}`).waitFor();
  await lead.api.updateMember({ params: { userId: id }, body: { disabled: true } });
  await useDialog(page, `Edit ${email}`, { Role: 'admin' });
  await shows(row(page, email), 'admin', 'disabled');
});

test('a misspelt policy is refused and stays in the editor; members can read the policy but not edit it', async () => {
  const page = await site.visit('/policy?view=json', lead);
  await fillIn(page, { 'Policy as JSON': '{ "requirePin": true }' });
  await button(page, 'Save policy').click();
  await shows(page.getByRole('alert'), 'requirePin');
  expect(await page.getByLabel('Policy as JSON').inputValue()).toBe('{ "requirePin": true }');
  await fillIn(page, { 'Policy as JSON': '{ "requirePins": true }' });
  await button(page, 'Save policy').click();
  await shows(toast(page), 'Saved the policy');

  const member = await site.visit('/policy', await join(site.team, 'Reader'));
  await shows(main(member), '"requirePins": true');
  expect(await main(member).getByRole('button').count()).toBe(0);
});

test('the form and the JSON edit one draft, which outlasts a look elsewhere', async () => {
  await lead.api.setPolicy({ body: { policy: { permissionMode: 'plan', strictTools: false } } });
  const page = await site.visit('/policy', lead);
  await shows(main(page), 'Also set', 'permissionMode');
  await fillIn(page, { 'Forbidden capabilities': 'command:rm, command:ls' });
  await link(page, 'JSON').click();
  const json = await page.getByLabel('Policy as JSON').inputValue();
  await fillIn(page, { 'Policy as JSON': json.replace('{', '{ "limits": ') });
  await link(page, 'Form').click();
  await link(page, 'Mend it there').click();
  await fillIn(page, { 'Policy as JSON': json.replace('{', '{ // for now\n "minimumAgeDays": 3,') });

  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange', { bubbles: true })));
  await link(page, 'Members').click();
  await link(page, 'Policy').click();
  await page.reload();
  expect(await page.getByLabel('Minimum age in days').inputValue()).toBe('3');
  await fillIn(page, { 'Not runnable': 'deploy, cs-*' });
  await link(page, 'JSON').click();
  await button(page, 'Save policy').click();
  await shows(toast(page), 'Saved the policy');
  expect((await lead.api.getPolicy()).policy).toEqual({
    permissionMode: 'plan',
    strictTools: false,
    minimumAgeDays: 3,
    forbiddenCapabilities: ['command:rm', 'command:ls'],
    notRunnable: ['deploy', 'cs-*'],
  });
});

test("a refused policy is explained on screen by the field's label, and an empty one is asked about", async () => {
  await lead.api.setPolicy({ body: { policy: { requirePins: true } } });
  const page = await site.visit('/policy', lead, { viewport: { width: 1280, height: 500 } });
  await fillIn(page, { 'Allowed hosts': 'a.invalid\nhttps://b.invalid' });
  await button(page, 'Save policy').dispatchEvent('click');
  await shows(page.getByRole('alert'), 'Allowed hosts, entry 2: expected a host name');
  const isOnTop = (alert) => {
    const { x, bottom } = alert.getBoundingClientRect();
    return alert.contains(document.elementFromPoint(x + 20, bottom - 3));
  };
  expect(await page.getByRole('alert').evaluate(isOnTop)).toBe(true);
  await button(page, 'Discard changes').click();
  expect(await page.getByLabel('Allowed hosts').inputValue()).toBe('');

  await link(page, 'JSON').click();
  await fillIn(page, { 'Policy as JSON': '' });
  await button(page, 'Save policy').click();
  await page.locator(':invalid:focus').waitFor();
  expect((await lead.api.getPolicy()).policy).toEqual({ requirePins: true });
  await fillIn(page, { "Remove all of the team's limits": true });
  await button(page, 'Save policy').click();
  await shows(toast(page), 'Saved the policy');
  expect((await lead.api.getPolicy()).policy).toEqual({});
});

test('a refusal speaks of fields by their labels, and keeps its hint', async () => {
  const page = await site.visit('/tokens', lead);
  await shows(await useDialog(page, 'New token', { Name: '   ' }), 'Name: must not be blank.');
  await page.goto('/projects/none');
  await shows(main(page), 'There is no such project');
  await page.route('**/api/v1/**', (route) => route.abort());
  await button(page, 'Sign out').click();
  await shows(toast(page), 'The server does not answer. Check your connection.');
});

test('an open page follows a change of role, at the first refusal or the next step', async () => {
  const deputy = await join(site.team, 'Deputy', 'admin');
  const setRole = (role) => lead.api.updateMember({ params: { userId: deputy.id }, body: { role } });
  const page = await site.visit('/members', deputy);
  await button(page, `Edit ${lead.email}`).click();
  await setRole('member');
  await button(page, 'Save').click();
  await shows(main(page), 'Admins only');
  expect(await page.locator('body').innerText()).not.toMatch(/Audit log|lead@/);
  await setRole('admin');
  await link(page, 'Tokens').click();
  await link(page, 'Audit log').waitFor();

  await setRole('member');
  const params = { projectId: await site.team.project('payroll'), userId: deputy.id };
  await lead.api.setProjectMember({ params, body: { role: 'viewer' } });
  await page.goto(`/projects/${params.projectId}/settings`);
  await row(page, deputy.email).waitFor();
  await lead.api.removeProjectMember({ params });
  await link(page, 'Schedules').click();
  await shows(main(page), 'Only a member of the project', 'Ask an admin for the role');
  await expect.poll(() => main(page).innerText()).not.toContain('payroll');
});

test("when someone else signs in, another tab drops the first one's pages unprompted", async () => {
  const [first, second] = [await join(site.team, 'First'), await join(site.team, 'Second')];
  await first.api.pushAccountSkill({ params: { name: 'diary' }, body: await skillArchive('diary') });
  const page = await site.visit('/my-skills', first);
  await link(page, 'diary').waitFor();
  const other = await page.context().newPage();
  await page.context().clearCookies();
  await other.request.post('/api/v1/auth/sign-in', { data: { email: second.email, password } });
  await other.goto('/tokens');
  await page.getByRole('banner').getByText('Second').waitFor({ timeout: 20_000 });
  await shows(main(page), 'You have no skills here yet');
});

test('the audit log shows before and after, filters by day, and exports what it shows', async () => {
  const { id: userId } = await site.team.member('promoted');
  await lead.api.updateMember({ params: { userId }, body: { role: 'admin' } });
  const page = await site.visit('/audit-log?target=PROMOTED', lead, { timezoneId: 'UTC' });
  await shows(row(page, 'member.update'), 'role: member → admin');
  const day = (await row(page, 'member.update').locator('time').getAttribute('datetime'))!.slice(0, 10);
  await fillIn(page, { To: '2020-01-01' });
  await shows(main(page), 'No entry matches');
  await fillIn(page, { From: day, To: day });
  await row(page, 'member.update').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Export CSV').click()]);
  expect(download.suggestedFilename()).toBe('audit-log.csv');
  expect(
    readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\n'),
  ).toEqual([expect.any(String), expect.stringContaining('"member.update"')]);
});

test('the audit log comes a page at a time, and filters by a click or by typing', async () => {
  const { api, email } = await site.team.member('busy');
  for (let index = 0; index < 55; index++) await api.createToken({ body: { name: `job ${index}` } });
  const page = await site.visit('/audit-log', lead);
  await link(page, email).first().click();
  await page.waitForURL(/actor=/);
  expect(await page.getByLabel("Actor's email").inputValue()).toBe(email);
  await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
  await button(page, 'Show more').click();
  await link(page, 'job 0').waitFor();
  expect(await page.locator('tbody tr').count()).toBe(55);

  await fillIn(page, { 'Action, or its subject': 'policy' });
  await shows(main(page), 'No entry matches');
});
