import { join as joinPath } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startProvider } from '../server/oidc-provider.ts';
import { accessibilityFaults, fillIn, openTab, shows, useDialog } from '../support/browser.ts';
import { cookieClient, password, serve } from '../support/server.ts';
import { join } from './sample-team.ts';
import { button, link, main, sharedSite, toast } from './site.ts';

const provider = await startProvider();
afterAll(provider.stop);
const site = sharedSite(provider.env);

async function signIn(page, email, typed = password) {
  await fillIn(page, { Email: email, Password: typed });
  await page.keyboard.press('Enter');
}

test("a new server's link makes the first admin, once, who then sees empty pages", async () => {
  const server = await serve(site.machine, { data: joinPath(site.machine.root, 'new') });
  onTestFinished(() => void server.stop());
  const page = await site.visit('/', undefined, { url: server.url });
  await shows(main(page), 'This server is new');

  await page.goto(server.setupUrl);
  await fillIn(page, { Email: 'first@example.invalid', Name: 'First', Password: password });
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Create account').click();
  await shows(main(page), 'No skill is approved yet');
  for (const [name, text] of Object.entries({
    Audits: 'Nothing has been scanned yet',
    'Review queue': 'Nothing waits for review',
    'My skills': 'You have no skills here yet',
    Tokens: 'There are no tokens',
  })) {
    await link(page, name).click();
    await shows(main(page), text);
  }

  await page.goto(server.setupUrl);
  await shows(main(page), 'This link no longer works');
});

test('a visitor signs in and arrives where they were going; a wrong password says so', async () => {
  const { email } = await join(site.team, 'Returning');
  const page = await site.visit('/audits?verdict=block');
  await signIn(page, email, 'not the password');
  await shows(page.getByRole('alert'), 'password');
  expect(await accessibilityFaults(page)).toEqual([]);

  await signIn(page, email);
  await page.waitForURL('/audits?verdict=block');
  await button(page, 'Sign out').click();
  await page.waitForURL(/\/sign-in/);
  await page.goto('/tokens');
  await page.waitForURL('/sign-in?next=%2Ftokens');
});

test("signing in leads only to this server's pages", async () => {
  const member = await join(site.team, 'Redirected');
  const page = await site.visit('/', member);
  for (const next of [
    'https://elsewhere.invalid/',
    '//elsewhere.invalid',
    '/.//elsewhere.invalid',
    'javascript:void 0',
  ]) {
    await page.goto(`/sign-in?next=${encodeURIComponent(next)}`, { waitUntil: 'commit' });
    await page.waitForURL('/');
  }
});

test("an admin's invitation lets a member in, who gets no admin's pages", async () => {
  const admin = await site.visit('/members', await join(site.team, 'Inviter', 'admin'));
  const dialog = await useDialog(admin, 'Invite', { Email: 'new@example.invalid' });
  const page = await site.visit(await dialog.locator('code').innerText());
  await fillIn(page, { Name: 'Newcomer', Password: password });
  await button(page, 'Join').click();

  await shows(page.getByRole('banner'), 'Newcomer', 'Directory');
  expect(await page.getByRole('banner').innerText()).not.toMatch(/Review queue|Members|Audit log/);
  await page.goto('/review');
  await shows(main(page), 'Only an admin may open this page');
});

test('single sign-on lets in a member, and tells others that they need an invitation', async () => {
  const { email } = await site.team.member();
  const { page, close } = await openTab(site.browser, site.team.url);
  onTestFinished(close);
  const signInAs = async (address) => {
    const claims = { sub: address, email: address, email_verified: true };
    await page.route('**/authorize?*', (route) =>
      route.fulfill({ status: 302, headers: { location: provider.authorize(route.request().url(), claims) } }),
    );
    await button(page, 'Continue with Acme').click();
  };

  await page.goto('/tokens');
  await signInAs('passer-by@example.invalid');
  await shows(page.getByRole('alert'), 'no invitation');
  await signInAs(email);
  await shows(main(page), 'New token');
});

test('a device gets a token only when its code is approved', async () => {
  const { stranger } = site.team;
  const member = await join(site.team, 'Approver');
  const [first, second] = await Promise.all(
    ['laptop', 'unknown box'].map((name) => stranger.startDeviceLogin({ body: { name } })),
  );
  const poll = ({ deviceCode }) => stranger.pollDeviceLogin({ body: { deviceCode } });

  const page = await site.visit(first.url);
  await signIn(page, member.email);
  await shows(main(page), first.userCode, 'laptop');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Approve').click();
  await shows(main(page), 'Waiting for the device');
  expect(await poll(first)).toMatchObject({ status: 'approved', member: { id: member.id } });
  await shows(main(page), 'The device is signed in');

  const abandoned = await stranger.startDeviceLogin({ body: { name: 'stopped command' } });
  await page.goto(abandoned.url);
  await button(page, 'Approve').click();
  await shows(main(page), 'Waiting for the device');
  await site.team.withStore(({ db }) =>
    db.updateTable('deviceLogins').set({ expiresAt: '2020' }).where('userCode', '=', abandoned.userCode).execute(),
  );
  await shows(main(page), 'The device did not sign in');

  await page.goto('/device?code=BBBB-BBBB');
  await shows(page.getByRole('alert'), 'No login waits with that code');
  await fillIn(page, { Code: ` ${second.userCode.toLowerCase()} ` });
  await page.keyboard.press('Enter');
  await button(page, 'Deny').click();
  await shows(main(page), 'turned away');
  expect(await poll(second)).toEqual({ status: 'denied' });
});

test('a member changes their password, and a session that ends leads back to signing in', async () => {
  const { id, email, cookie, api } = await join(site.team, 'Changer');
  const page = await site.visit('/account', { cookie });
  await api.createToken({ body: { name: 'laptop' } });
  await useDialog(page, 'Change password', {
    'Current password': password,
    'New password': 'another long password',
    'Also revoke all my API tokens': true,
  });
  await shows(toast(page), 'Changed your password', 'Your API tokens are revoked');
  expect((await api.listTokens()).items).toEqual([]);
  const body = { email, password: 'another long password' };
  expect(await cookieClient(site.team.url).api.signIn({ body })).toMatchObject({ id });

  await site.team.admin.api.updateMember({ params: { userId: id }, body: { disabled: true } });
  await link(page, 'Tokens').click();
  await page.waitForURL('/sign-in?next=%2Ftokens');
});
