import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser, openTab } from '../support/browser.ts';
import { createMachine } from '../support/machine.ts';
import { startTeam, type Team } from '../support/server.ts';

/** One server and one browser for a file's tests. */
export function sharedSite(env = {}) {
  const machine = createMachine();
  const site = {
    machine,
    team: undefined as unknown as Team,
    browser: undefined as unknown as Browser,

    /** Opens a path as someone, or as a visitor. The test fails if the page faults or asks another origin for anything. */
    async visit(path, who?: { cookie(): string }, { url = '', ...options } = {}) {
      const { page, faults, close } = await openTab(site.browser, url || site.team.url, {
        cookie: who?.cookie(),
        ...options,
      });
      onTestFinished(async () => {
        await close();
        expect(faults).toEqual([]);
      });
      await page.goto(path);
      return page;
    },
  };
  beforeAll(async () => {
    [site.team, site.browser] = await Promise.all([startTeam(machine, { env }), launchBrowser()]);
  });
  afterAll(async () => {
    await Promise.all([site.browser?.close(), site.team?.stop()]);
    machine.dispose();
  });
  return site;
}

export const main = (page) => page.getByRole('main');
export const link = (page, name) => page.getByRole('link', { name, exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const toast = (page) => page.locator('.toasts');
export const row = (page, text) => page.getByRole('row').filter({ hasText: text });
