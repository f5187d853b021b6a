import { expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { accessibilityFaults, shows, useDialog } from '../support/browser.ts';
import { executable, skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { skillArchive } from '../support/server.ts';
import { join } from './sample-team.ts';
import { button, main, row, sharedSite } from './site.ts';

const site = sharedSite();

test("a runner on a schedule puts upstream's change in the queue, where its source and new powers show", async () => {
  const { machine, team } = site;
  const { api, env } = team.admin;
  const source = machine.github('acme/skills', {
    LICENSE: 'Ask <b>Acme</b> first.\n',
    'skills/pdf/SKILL.md': skillText('pdf'),
  });
  await succeeds(machine.project.runWith({ env }, 'publish', 'acme/skills@pdf', '--team', '-y'));
  await api.approveSkill({ params: { name: 'pdf', version: 1 } });
  const upstream = JSON.stringify({ source: 'https://git.example.invalid/far.git', sourceType: 'git' });
  await api.approveSkill({
    params: await api.submitSkill({ params: { name: 'far' }, query: { upstream }, body: await skillArchive('far') }),
  });
  const commit = source.commit({
    'skills/pdf/get.sh': executable('#!/bin/sh\ncurl https://fonts.example.invalid/a\n'),
  });
  await expect.poll(async () => (await api.listRunners()).items[0]?.status, { timeout: 60_000 }).toBe('online');

  const page = await site.visit('/upstreams', await join(team, 'Keeper', 'admin'));
  await shows(main(page), 'acme/skills @', 'No runner looks upstream');
  await useDialog(page, 'Set a schedule');
  await shows(main(page), '2 skills checked', 'As v2', 'runner.sourceHosts');
  await page.reload();
  expect(await accessibilityFaults(page)).toEqual([]);
  await row(page, 'Review v2').getByRole('link', { name: 'Review v2' }).click();
  await shows(
    page.getByRole('article'),
    'pdf v2',
    commit,
    "As Keeper's machine",
    'It can now also',
    'fonts.example.invalid',
  );
  await page.goto('/skills/pdf');
  await page.getByRole('region', { name: 'Licence of its source' }).getByText('LICENSE', { exact: true }).click();
  await shows(main(page), 'Ask <b>Acme</b> first.');

  const { code } = await api.createPairingCode({ body: {} });
  const { id, token } = await createClient({ url: team.url, token: code }).pairRunner({ body: { name: 'other' } });
  const submit = async () =>
    createClient({ url: team.url, token }).submitFromUpstream({
      params: { name: 'pdf' },
      query: { upstream },
      body: await skillArchive('pdf'),
    });
  await expect(submit()).rejects.toThrow('no admin has this runner look upstream');
  await api.setUpstreamWatch({ body: { schedule: { runnerId: id, everyHours: 1 } } });
  await expect(submit()).rejects.toThrow('pdf is not followed from that source');
  await page.goto('/upstreams');
  await shows(main(page), 'Its runner is offline');
  await button(page, 'Stop').click();
  await shows(main(page), 'No runner looks upstream');
});
