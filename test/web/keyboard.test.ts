import type { Locator, Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { settled, shows } from '../support/browser.ts';
import { password, skillArchive } from '../support/server.ts';
import { everyPage, furnish } from './sample-team.ts';
import { button, link, main, row, sharedSite, toast } from './site.ts';
import { focusFaults, mostStops } from './sweeps.ts';

const site = sharedSite();
let lead;
beforeAll(async () => void ({ lead } = await furnish(site.team)));

/** Presses Tab until the focus is there, and then a key. */
async function use(target: Locator, key = 'Enter') {
  const { keyboard } = target.page();
  const element = (await target.elementHandle())!;
  for (let stops = 0; !(await element.evaluate((each) => each === document.activeElement)); stops++) {
    expect(stops, `Tab reaches ${target.toString()}`).toBeLessThan(mostStops);
    await keyboard.press('Tab');
  }
  await keyboard.press(key);
}

async function typeInto(page: Page, label, text) {
  await use(page.getByLabel(label, { exact: true }), 'End');
  await page.keyboard.type(text);
}

/** With the focus on nothing, a screen reader falls silent and Tab may start again from the top. */
const keepsFocus = (page: Page) =>
  expect
    .poll(() => page.evaluate(() => document.activeElement!.closest('main') !== null), { timeout: 10_000 })
    .toBe(true);

test('an admin signs in, invites, reviews, uploads and revokes without a pointer, and the focus is never lost', async () => {
  const page = await site.visit('/members');
  await typeInto(page, 'Email', lead.email);
  await typeInto(page, 'Password', `${password}\n`);
  await use(button(page, 'Skip to content'));
  await use(button(page, 'Invite'));
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('Space');
  await page.keyboard.type('typist@example.invalid\n');
  await use(button(page, 'Done'));
  await keepsFocus(page);
  await use(button(page, 'Withdraw the invitation for typist@example.invalid'));
  await shows(toast(page), 'Withdrew');
  await keepsFocus(page);

  await use(page.getByRole('link', { name: 'Review queue' }));
  await use(button(page, 'Reject'));
  await page.keyboard.type('It reads credentials.');
  await use(page.getByRole('dialog').locator('[type=submit]'));
  await shows(toast(page), 'Rejected');
  await keepsFocus(page);

  await use(link(page, 'My skills'));
  await use(button(page, 'Upload a skill'));
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), use(button(page, 'Choose a file'))]);
  await chooser.setFiles({
    name: 'typed.tgz',
    mimeType: 'application/gzip',
    buffer: Buffer.from(await skillArchive('typed')),
  });
  await shows(page.getByRole('dialog'), '1 file');
  await use(button(page, 'Upload'));
  await shows(toast(page), 'Uploaded typed');
  await keepsFocus(page);

  await use(link(page, 'Tokens'));
  await use(button(page, 'Revoke nightly build'));
  await use(page.getByRole('dialog').locator('[type=submit]'));
  await row(page, 'nightly build').waitFor({ state: 'detached' });
  await keepsFocus(page);

  await use(link(page, 'Policy'));
  await use(page.getByLabel('Require the sandbox'), 'Space');
  await use(button(page, 'Discard changes'));
  await keepsFocus(page);
  await typeInto(page, 'Minimum age in days', '2\n');
  await shows(toast(page), 'Saved the policy');
  await keepsFocus(page);
  expect((await lead.api.getPolicy()).policy).toMatchObject({ minimumAgeDays: 2 });

  await use(link(page, 'Directory'));
  await settled(page);
  await page.keyboard.type('/flaky');
  await main(page).getByRole('link', { name: 'sql-review' }).waitFor({ state: 'detached' });
  await use(main(page).getByRole('link', { name: 'flaky-tests' }));
  await shows(page.getByRole('heading', { level: 1 }).first(), 'flaky-tests');
  await keepsFocus(page);
});

test('on every page Tab reaches each control, shows where it is, and gets out again', async () => {
  const page = await site.visit('/', lead);
  const faults: string[] = [];
  for (const path of everyPage) {
    await page.goto(path.replace('/audit-log', '/audit-log?action=policy'));
    await settled(page);
    faults.push(...(await focusFaults(page)));
  }
  expect(faults).toEqual([]);
});

test("an admin's whole menu is in view in a window 800 pixels high", async () => {
  const page = await site.visit('/', lead);
  await page.setViewportSize({ width: 1280, height: 800 });
  await link(page, 'Members').waitFor();
  const menu = page.getByRole('navigation', { name: 'Main' });
  expect(await menu.evaluate((nav) => nav.scrollHeight - nav.clientHeight)).toBe(0);
});
