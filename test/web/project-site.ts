import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { accessibilityFaults, launchBrowser, openTab } from '../support/browser.ts';
import { startProject } from '../support/runner.ts';
import { join } from './sample-team.ts';

const names = { viewer: 'Viewer', operator: 'Operator', admin: 'Lead' };

/** One browser for a file's tests. The result starts a server with a runner and the project `shop`, for one test. */
export function projectSites() {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  return async (options = {}) => {
    const shop = await startProject(options);
    const { team, api, projectId } = shop;
    return {
      ...shop,
      path: `/projects/${projectId}`,
      /** Opens a path as a new person with this role. The test fails if the page faults or breaches its policy. */
      async visit(path, role: keyof typeof names) {
        const person = await join(team, names[role], role === 'admin' ? 'admin' : 'member');
        if (role !== 'admin') await api.setProjectMember({ params: { projectId, userId: person.id }, body: { role } });
        const { page, faults, close } = await openTab(browser, team.url, { cookie: person.cookie() });
        onTestFinished(async () => {
          await close();
          expect(faults).toEqual([]);
        });
        await page.goto(path);
        return page;
      },
    };
  };
}

/** Checks what is on screen in the light theme at desk width, and in the dark one at phone width. */
export async function expectAccessible(page) {
  expect(await accessibilityFaults(page)).toEqual([]);
  const size = page.viewportSize();
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(size);
}

/** A step of the model that waits until `open` is called. */
export function gate(step) {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, step: () => opened.then(() => step) };
}

export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const dialog = (page) => page.getByRole('dialog');
export const heading = (page) => page.locator('.page-title');
export const markup = '<img src=x onerror=alert(1)>';
