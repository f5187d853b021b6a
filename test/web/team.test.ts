import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { fillIn, shows, useDialog } from '../support/browser.ts';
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

  await button(page, 'Withdraw the invitation for late@example.invalid').click();
  await shows(toast(page), 'Withdrew');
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
