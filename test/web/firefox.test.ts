import type { Browser, Page } from 'puppeteer-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hang, shell } from '../run/workshop.ts';
import { launchFirefox } from '../support/firefox.ts';
import { createMachine } from '../support/machine.ts';
import { startProject } from '../support/runner.ts';
import { password, skillArchive, startTeam, type Team } from '../support/server.ts';
import { everyPage, furnish, join } from './sample-team.ts';

const machine = createMachine();
const patience = { timeout: 60_000 };
const faults: string[] = [];
let team: Team, browser: Browser, page: Page;

beforeAll(async () => {
  [team, browser] = await Promise.all([startTeam(machine, { args: ['--no-runner'] }), launchFirefox(machine)]);
  [page] = await browser.pages();
  page.setDefaultTimeout(patience.timeout);
  page.on('pageerror', (error) => faults.push(String(error)));
  await page.exposeFunction('reportBreach', (directive) => faults.push(`${page.url()} breaches ${directive}`));
  await page.evaluateOnNewDocument(() =>
    addEventListener('securitypolicyviolation', (event) =>
      window['reportBreach'](`${event.violatedDirective} ${event.blockedURI}`),
    ),
  );
  await signIn(team.url, (await furnish(team)).lead.email);
});
afterAll(async () => {
  await Promise.all([browser?.close(), team?.stop()]);
  machine.dispose();
});

const textOf = (selector) => page.$eval(selector, (element) => (element as HTMLElement).innerText).catch(() => '');
const shows = (selector, text) => expect.poll(() => textOf(selector), patience).toContain(text);
const press = (label) => page.locator(`::-p-xpath(//button[normalize-space()="${label}"])`).click();
const type = async (selector, text) => (await page.waitForSelector(selector))!.type(text);
const send = () => page.locator('dialog [type=submit]').click();

async function signIn(url, email) {
  await page.goto(`${url}/sign-in`);
  await type('[name=email]', email);
  await type('[name=password]', `${password}\n`);
  await page.waitForSelector('nav[aria-label=Main]');
}

test('every page loads with no fault, and fits a desk and a phone', async () => {
  for (const path of everyPage) {
    await page.goto(team.url + path);
    await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'));
    if (path !== '/skills/no-such-skill') expect(await textOf('main'), path).not.toContain('Try again');
    for (const width of [390, 1280]) {
      await page.setViewport({ width, height: 800 });
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        faults.push(`${path} is wider than ${width}`);
    }
  }
  expect(faults.splice(0)).toEqual([]);
});

test('an archive is uploaded and approved, and the policy is edited', async () => {
  const folder = machine.folder('uploads', {
    'atlas.tar.gz': Buffer.from(await skillArchive('atlas', { 'résumé.md': 'é' })),
  });
  await page.goto(team.url);
  await press('Submit a skill');
  await (await page.waitForSelector('input[accept]'))!.uploadFile(folder.join('atlas.tar.gz'));
  await shows('dialog', 'résumé.md');
  await send();
  await shows('.toasts', 'atlas');
  await page.goto(`${team.url}/review?skill=atlas@1`);
  await press('Approve');
  await send();
  await shows('.toasts', 'atlas');
  expect(await team.admin.api.getSkill({ params: { name: 'atlas' } })).toMatchObject({ status: 'approved' });

  await page.goto(`${team.url}/policy`);
  await type('[name=notRunnable]', 'deploy, cs-*');
  await page.reload();
  await press('Save policy');
  await shows('.toasts', 'Saved the policy');
  expect((await team.admin.api.getPolicy()).policy).toMatchObject({
    notRunnable: ['deploy', 'cs-*'],
    requirePins: true,
  });
  expect(faults.splice(0)).toEqual([]);
});

test("a run's log streams, and its terminal takes keys", async () => {
  const shop = await startProject({ steps: [(body) => ({ ...shell('ls')(body), text: 'Looking around.' }), hang] });
  const { id } = await shop.api.startRun({ params: shop.params, body: { skill: 'notes' } });
  await signIn(shop.team.url, (await join(shop.team, 'Lead', 'admin')).email);
  await page.goto(`${shop.team.url}/projects/${shop.projectId}/runs/${id}`);
  await shows('[role=log]', 'Looking around.');
  await press('Attach');
  await shows('.xterm-rows', 'Looking around.');
  await page.keyboard.down('Control');
  await page.keyboard.press('c');
  await page.keyboard.up('Control');
  await shows('.page-title', 'cancelled');
  expect(faults.splice(0)).toEqual([]);
});
