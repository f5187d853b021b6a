import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { expect } from 'vitest';
import { isWindows } from './windows-paths.ts';

const patience = 60_000;

/** Starts the machine's Chromium, which can resolve no name and so reaches nothing but loopback. Call `close` after. */
export function launchBrowser() {
  const folders = process.env.PATH!.split(delimiter);
  const candidates = ['chromium', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name)));
  return chromium.launch({
    ...(isWindows ? { channel: 'chrome' } : { executablePath: candidates.find(existsSync) }),
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/**
 * A tab with its own cookies, on the server at `url`. `cookie` is a session, as `team.browserMember` gives it.
 * `faults` collects uncaught errors, breaches of the content security policy, native dialogs and requests to other origins.
 *
 * @example
 * const { page, faults } = await openTab(browser, team.url, { cookie: ada.cookie() });
 * await page.goto('/tokens');
 */
export async function openTab(
  browser: Browser,
  url: string,
  { cookie = '', ...options }: BrowserContextOptions & { cookie?: string } = {},
) {
  const context = await browser.newContext({
    baseURL: url,
    viewport: { width: 1280, height: 800 },
    locale: 'en-GB',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(patience);
  const cookies = [...cookie.matchAll(/([^=; ]+)=([^;]+)/g)];
  await context.addCookies(cookies.map(([, name, value]) => ({ name, value, url })));

  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(`uncaught: ${error.message}`));
  page.on('dialog', (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol !== 'data:' && origin !== url) faults.push(`request to ${request.url()}`);
  });
  return { page, faults, close: () => context.close() };
}

/** Waits until the text of what a locator finds holds each of these. */
export async function shows(locator: Locator, ...texts: string[]) {
  for (const text of texts) await expect.poll(() => locator.innerText(), { timeout: patience }).toContain(text);
}

/** Waits until a page has its heading and nothing on it is loading. */
export async function settled(page: Page) {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'));
}

/** Presses a button that opens a dialog, fills in fields by label, and sends the form. Returns the dialog. */
export async function useDialog(page: Page, button: string, fields: Record<string, string | true> = {}) {
  await page.getByRole('button', { name: button, exact: true }).click();
  const dialog = page.getByRole('dialog');
  await fillIn(dialog, fields);
  await dialog.locator('[type=submit]').click();
  return dialog;
}

/** Fills in fields by label. `true` ticks a box. */
export async function fillIn(within: Page | Locator, fields: Record<string, string | true>) {
  for (const [label, value] of Object.entries(fields)) {
    const field = within.getByLabel(label, { exact: true });
    if (value === true) await field.check();
    else if (await field.evaluate((element) => element.tagName === 'SELECT')) await field.selectOption(value);
    else await field.fill(value);
  }
}

/** What axe finds against WCAG 2.2 AA and its best practices, and whether the page is wider than its window. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await settled(page);
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'], rules: { 'target-size': { enabled: true } } })",
  );
  const tooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return [
    ...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target.join(' ')}`)),
    ...(tooWide ? ['the page scrolls sideways'] : []),
  ];
}
