import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reported, reportOf } from '../server/inventory/reports.ts';
import { accessibilityFaults, fillIn, shows, useDialog } from '../support/browser.ts';
import { startSite } from '../support/site.ts';
import { button, link, main, row, sharedSite, toast } from './site.ts';

const site = sharedSite({ SKILLMOAT_WEBHOOK_HOSTS: '127.0.0.1' });

test('an admin switches the inventory on, members are told, and each question is one step away', async () => {
  const { team } = site;
  const page = await site.visit('/inventory', await team.browserMember('grace', 'admin'));
  await useDialog(page, 'Switch it on');
  await shows(main(page), 'No machine has reported yet');
  const ada = await team.browserMember('ada');
  const stray = reported('<b>stray</b>', { copy: { status: 'forbidden', lastUsed: null } });
  await ada.api.reportInventory({ body: reportOf('ada-laptop', [reported('pdf'), stray]) });
  await team.admin.api.reportInventory({
    body: reportOf('build-box', [reported('pdf', { version: 'v2' })], { agents: [{ id: 'codex', guard: 'off' }] }),
  });

  const own = await site.visit('/account', ada);
  await link(own, 'See what they have sent').click();
  await shows(main(own), 'They never send prompts', '<b>stray</b>');

  await page.reload();
  await button(page, 'Got it').click();
  for (const [tab, found] of [
    ['Revoked or forbidden', 'ada-laptop'],
    ['Unguarded or silent', 'codex off'],
    ['Unused', '<b>stray</b>'],
  ]) {
    await page.getByRole('link', { name: tab }).click();
    await shows(main(page), found);
    expect(await page.getByRole('row').count()).toBe(2);
  }
  await page.goto('/inventory');
  await link(page, 'pdf').click();
  await shows(row(page, 'build-box'), 'v2');
  expect(await accessibilityFaults(page)).toEqual([]);
  await link(page, 'ada-laptop').click();
  await shows(main(page), 'claude-code on', '<b>stray</b>');

  await page.goto('/policy?view=json');
  await fillIn(page, { 'Policy as JSON': '{"allowedSources": ["other/*"]}' });
  await shows(main(page), 'This would stop 2 installed skills from loading, on 2 machines of 2 members.');
  await page.getByRole('link', { name: 'Form' }).click();
  const warning = await button(page, 'Stops skills on 2 machines: see which').boundingBox();
  expect(warning!.y).toBeLessThan(page.viewportSize()!.height);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export all as CSV').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('"ada@example.invalid","ada-laptop"');
});

test('a webhook is added and tested, and retention says what it would delete before it is saved', async () => {
  const receiver = await startSite();
  const page = await site.visit('/webhooks', await site.team.browserMember('alan', 'admin'));
  await useDialog(page, 'Add webhook', { Name: 'Security', Address: `${receiver.url}/hook` });
  await button(page, 'Done').click();
  await button(page, 'Send a test').click();
  await shows(row(page, 'Security'), 'Failing', 'HTTP 404');
  expect(page.url()).toContain('webhook=');
  receiver.pages['/hook'] = 'ok';
  await button(page, 'Send a test').click();
  await shows(toast(page), 'The test was delivered.');
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.goto('/retention');
  await fillIn(page, { 'Run history': '180' });
  await button(page, 'Review and save').click();
  await shows(page.getByRole('dialog'), 'Nothing is that old yet.');
  await button(page, 'Save').click();
  await shows(toast(page), 'Saved the periods.');
  expect(await site.team.admin.api.getRetention()).toMatchObject({ runDays: 180, silentMachineDays: 90 });
});
