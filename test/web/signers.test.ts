import { createPrivateKey, X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/files/hash.ts';
import { signFiles } from '../../src/skill/signature/sign-files.ts';
import { authorityIn } from '../signatures/authority.ts';
import { accessibilityFaults, fillIn, shows, useDialog } from '../support/browser.ts';
import { skillText } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { skillArchive } from '../support/server.ts';
import { join } from './sample-team.ts';
import { button, main, sharedSite, toast } from './site.ts';

const site = sharedSite();

test("signers that are typed into the policy's form decide what a review and a skill's page say", async () => {
  const keys = authorityIn(`${scratch().root}/keys`);
  keys.certify('releases', 'signer');
  const key = {
    privateKey: createPrivateKey(keys.text('releases.key')),
    certificates: [new X509Certificate(keys.text('releases.pem'))],
  };
  const signature = signFiles('notes', [{ path: 'SKILL.md', sha256: sha256(skillText('notes')) }], key);
  const { api } = site.team.admin;
  await api.submitSkill({
    params: { name: 'notes' },
    body: await skillArchive('notes', { 'skill.oms.sig': signature }),
  });
  const page = await site.visit('/review', await join(site.team, 'Lead', 'admin'));
  await shows(main(page), 'its signer is untrusted', 'CN=releases, O=Acme');

  await page.goto('/policy');
  for (const source of ['mistake/*', 'team:*']) {
    await button(page, 'Add signers for a source').click();
    await page.getByLabel('Source', { exact: true }).last().fill(source);
  }
  await button(page, 'Remove this rule').first().click();
  await fillIn(page, {
    'Root certificates': 'root.pem',
    'Keyless identities': '*@acme.invalid https://id.acme.invalid',
  });
  await page.getByLabel('Require a trusted signature').check();
  await button(page, 'Save policy').click();
  await shows(page.getByRole('alert'), 'must hold the text itself');
  await fillIn(page, { 'Root certificates': keys.text('releases.pem') });
  await button(page, 'Save policy').click();
  await shows(toast(page), 'Saved the policy');
  expect(await accessibilityFaults(page)).toEqual([]);
  const identities = [{ subject: '*@acme.invalid', issuer: 'https://id.acme.invalid' }];
  expect((await api.getPolicy()).policy).toEqual({
    signers: [{ source: 'team:*', roots: [keys.text('releases.pem').trim()], identities, required: true }],
  });

  await page.goto('/review');
  await shows(main(page), 'signed by someone whom the policy trusts');
  await useDialog(page, 'Approve');
  await page.goto('/skills/notes');
  await shows(main(page), (await api.getSigningKey()).fingerprint.slice(0, 19), 'CN=releases, O=Acme', ': valid');
});
