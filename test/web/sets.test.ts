import { expect, test } from 'vitest';
import { accessibilityFaults, fillIn, shows, useDialog } from '../support/browser.ts';
import { join } from './sample-team.ts';
import { button, main, row, sharedSite } from './site.ts';

const site = sharedSite();

test('an admin makes a group and a set for it, and its member takes the set', async () => {
  const [lead, ada] = [await join(site.team, 'Lead', 'admin'), await join(site.team, 'Ada')];
  for (const name of ['pdf', 'xlsx']) await site.team.publish(name);
  const page = await site.visit('/groups', lead);
  await useDialog(page, 'Add to a group', { Group: '<b>office</b>', Member: ada.id });
  await shows(row(page, '<b>office</b>'), ada.email);

  await page.goto('/sets');
  const terms = { Name: 'papers', Skills: 'pdf, xslx', Kind: 'optional', For: 'some', '<b>office</b>': true as const };
  const dialog = await useDialog(page, 'New set', terms);
  await shows(dialog, 'no approved skill named xslx');
  expect(await accessibilityFaults(page)).toEqual([]);
  await fillIn(dialog, { Skills: 'pdf\nxlsx' });
  await button(page, 'Create').click();
  await shows(row(page, 'papers'), 'group <b>office</b>');
  await useDialog(page, 'Edit papers', { Description: 'For paperwork.' });
  await shows(row(page, 'For paperwork.'), 'group <b>office</b>');

  const hers = await site.visit('/sets', ada);
  await button(hers, 'Take papers').click();
  await shows(row(hers, 'papers'), 'taken');
  expect(await button(hers, 'Edit papers').count()).toBe(0);
  expect(await accessibilityFaults(hers)).toEqual([]);

  await useDialog(page, 'Delete papers');
  await shows(main(page), 'There are no sets');
});

test('a long list of groups comes a part at a time, and can be searched', async () => {
  const lead = await join(site.team, 'Chief', 'admin');
  for (let at = 10; at < 70; at++)
    await site.team.admin.api.addToGroup({ body: { group: `unit ${at}`, userId: lead.id } });
  const page = await site.visit('/groups', lead);
  await shows(main(page), 'unit 10');
  expect(await row(page, 'unit 69').count()).toBe(0);
  await button(page, 'Show more').click();
  await shows(main(page), 'unit 69');
  await fillIn(page, { 'Group or member': 'UNIT 42' });
  await row(page, 'unit 10').waitFor({ state: 'detached' });
  expect(await row(page, 'unit ').allInnerTexts()).toEqual([expect.stringContaining('unit 42')]);
  expect(await accessibilityFaults(page)).toEqual([]);
});
