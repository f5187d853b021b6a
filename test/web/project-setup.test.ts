import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { shell } from '../run/workshop.ts';
import { fillIn, shows, useDialog } from '../support/browser.ts';
import { executable, skillText } from '../support/files.ts';
import { cloneFromGitHub } from '../support/github.ts';
import { dialog, expectAccessible, heading, markup, projectSites, region } from './project-site.ts';
import { button, link, main, row, toast } from './site.ts';

const startSite = projectSites();

test('an admin pairs a runner, makes a project on it with a member and a webhook, and revokes the runner', async () => {
  const { visit, machine, team, startRunner } = await startSite();
  const { origin, clone } = cloneFromGitHub(machine, 'acme/docs', { 'README.md': '# Docs\n' });
  const ada = await team.member('ada');
  const page = await visit('/runners', 'admin');
  await useDialog(page, 'Pair a runner', { 'Name (optional)': 'builder' });
  const [, , ...words] = (await dialog(page).locator('.copyable code').innerText()).split(' ');
  await startRunner(...words);
  await button(page, 'Done').click();
  await shows(row(page, 'builder'), 'online', 'claude');
  await expectAccessible(page);

  await link(page, 'Projects').click();
  await useDialog(page, 'New project', { Name: `docs ${markup}`, Runner: 'builder', Repository: machine.home.path });
  await shows(dialog(page).getByRole('alert'), "not in this runner's folders");
  await expectAccessible(page);
  await fillIn(page, { Repository: 'code/docs' });
  await button(page, 'Create project').click();
  await shows(dialog(page).getByRole('alert'), 'code/docs is not a full path');
  await fillIn(page, { Repository: clone.path });
  await button(page, 'Create project').click();
  await shows(main(page), `docs ${markup}`, 'acme/docs, branch main', 'The base branch has no skills');

  await link(page, 'Settings').last().click();
  await useDialog(page, 'Add a member', { Member: ada.email });
  await shows(row(page, ada.email), 'viewer');
  await useDialog(page, `Edit ${ada.email}`, { Role: 'operator' });
  await shows(row(page, ada.email), 'operator');
  await button(page, 'Add a member').click();
  await shows(dialog(page), 'admin@example.invalid');
  expect(await dialog(page).innerText()).not.toContain(ada.email);
  await button(page, 'Cancel').click();
  await fillIn(page, { Name: 'docs', 'Default profile': 'codex', 'Permission mode': 'plan' });
  await button(page, 'Save settings').click();
  await shows(toast(page), 'Saved the settings');
  expect((await ada.api.listProjects()).items).toMatchObject([
    { name: 'docs', role: 'operator', defaultProfile: 'codex', permissionMode: 'plan' },
  ]);
  await expectAccessible(page);
  await button(page, `Remove ${ada.email}`).click();
  await shows(region(page, 'Members'), 'Nobody but the admins');

  await shows(await useDialog(page, 'Set up a webhook'), 'not shown again');
  const [url, secret] = await dialog(page).locator('.copyable code').allInnerTexts();
  await button(page, 'Done').click();
  await link(page, 'Skills').click();
  origin.commit({ '.agents/skills/style/SKILL.md': skillText('style') });
  const signature = `sha256=${createHmac('sha256', secret).update('{}').digest('hex')}`;
  await fetch(url, {
    method: 'POST',
    body: '{}',
    headers: { 'x-hub-signature-256': signature, 'x-github-event': 'push' },
  });
  await shows(region(page, 'In the project'), 'Does style work');

  await link(page, 'Runners').click();
  await useDialog(page, 'Revoke builder');
  await row(page, 'builder').waitFor({ state: 'detached' });
  await link(page, 'Projects').first().click();
  await shows(row(page, 'acme/docs'), 'no runner');
  await expectAccessible(page);
  await link(page, 'docs').click();
  await link(page, 'Settings').last().click();
  await useDialog(page, 'Delete project');
  await shows(toast(page), 'Deleted docs');
  await shows(page.getByRole('table', { name: 'Projects' }), 'shop');
  expect(await link(page, 'docs').count()).toBe(0);
});

test('a schedule shows its next times, refuses a pattern that is too frequent, and keeps its terms when edited', async () => {
  const files = { '.agents/skills/notes/scripts/list.sh': executable('#!/bin/sh\nls\n') };
  const { visit, path, api, params } = await startSite({ files });
  const page = await visit(`${path}/schedules`, 'operator');
  await button(page, 'New schedule').click();
  await fillIn(page, { Name: 'Yearly notes', Cron: '* * * * *', Skill: 'notes', 'Time zone': 'Asia/Tokyo' });
  await shows(dialog(page).getByRole('status'), 'minutes');
  await fillIn(page, { Cron: '30 7 29 2 *', 'Missed runs': 'catch-up', 'scripts/list.sh': true, Output: 'pr' });
  await shows(dialog(page).getByRole('status'), '29 Feb', '7:30');
  await expectAccessible(page);
  await button(page, 'Create schedule').evaluate((create) => (create.click(), create.click()));
  await shows(row(page, 'Yearly notes'), '30 7 29 2 *', 'Asia/Tokyo', 'never');
  await expectAccessible(page);
  const stored = async () => (await api.listSchedules({ params })).items[0];
  expect((await api.listSchedules({ params })).items).toHaveLength(1);
  const before = await stored();
  expect(before).toMatchObject({
    missed: 'catch-up',
    run: { skill: 'notes', output: 'pr', approvedScripts: [{ skill: 'notes', path: 'scripts/list.sh' }] },
  });

  await useDialog(page, 'Edit Yearly notes', { Name: 'Leap notes' });
  await shows(toast(page), 'Saved');
  expect(await stored()).toEqual({ ...before, name: 'Leap notes' });
  await button(page, 'Edit Leap notes').click();
  await fillIn(dialog(page), { Output: 'report' });
  const theirs = { ...before.run, arguments: 'their words' };
  await api.updateSchedule({ params: { ...params, scheduleId: before.id }, body: { run: theirs } });
  await button(page, 'Save').click();
  await shows(dialog(page), 'changed after you read it');
  expect((await stored()).run).toEqual(theirs);
  await page.keyboard.press('Escape');
  await button(page, 'Switch off Leap notes').click();
  await shows(toast(page), 'Switched off');
  expect(await stored()).toMatchObject({ enabled: false });
  await useDialog(page, 'Delete Leap notes');
  await shows(main(page), 'There are no schedules');
});

test("a trigger's example starts a run with the payload's field, and stops working when the secret is replaced", async () => {
  const { visit, path, machine, model } = await startSite();
  const page = await visit(`${path}/triggers`, 'operator');
  await button(page, 'New trigger').click();
  await button(page, 'Add a field').click();
  await fillIn(page, { Name: 'Triage', Path: 'issue.number', Skill: 'notes', Arguments: 'issue {{issue.title}}' });
  await button(page, 'Create trigger').click();
  await shows(dialog(page).getByRole('alert'), 'issue.title');
  await expectAccessible(page);
  await fillIn(page, { Arguments: 'issue {{issue.number}}' });
  await button(page, 'Create trigger').click();
  await shows(dialog(page), 'not shown again');
  const [secret, example] = await dialog(page).locator('.copyable code').allInnerTexts();
  await button(page, 'Done').click();
  const deliver = async (body?) =>
    (
      await machine.home.start('sh', ['-c', example.replace(/\{.*\}/, (own) => (body ? JSON.stringify(body) : own))], {
        env: { SECRET: secret },
      }).done
    ).json();

  expect(await deliver({ issue: { number: 'two words' } })).toMatchObject({ error: { code: 'invalid_payload' } });
  expect(await deliver({ issue: { number: 42 } })).toHaveProperty('runId');
  await expectAccessible(page);
  await button(page, 'Deliveries of Triage').click();
  await shows(dialog(page), 'its payload does not fit the fields');
  await link(page, 'started a run').click();
  await shows(heading(page), 'succeeded');
  expect(model.seen()).toContain('Take notes on: issue 42');

  await page.goBack();
  expect(await deliver()).toHaveProperty('runId');
  await shows(await useDialog(page, 'Replace the secret of Triage'), 'not shown again');
  await button(page, 'Done').click();
  expect(await deliver({ issue: { number: 43 } })).toMatchObject({ error: { code: 'unauthenticated' } });
  await link(page, 'Triage').click();
  await shows(row(page, 'notes').last(), 'succeeded', 'by trigger');
});

test('an emptied base is the default branch, open pull requests are listed, and file names read as written', async () => {
  const { visit, path, api, params, origin, finished } = await startSite({ steps: [shell('echo cv > résumé.md')] });
  origin.git('branch', 'next');
  await api.updateProject({ params, body: { base: 'next' } });
  const page = await visit(`${path}/settings`, 'admin');
  await fillIn(page, { 'Base branch': '' });
  await button(page, 'Save settings').click();
  await shows(toast(page), 'Saved the settings');
  expect(await api.getProject({ params })).toMatchObject({ base: 'main' });

  const preview = await api.inspectSkill({ params, body: { source: 'acme/skills', skill: 'slides' } });
  const { pullRequest } = await api.installSkill({ params, body: { previewId: preview.id } });
  await page.goto(path);
  expect(await link(page, 'skills/slides').getAttribute('href')).toBe(pullRequest.url);

  const { id } = await finished((await api.startRun({ params, body: { skill: 'notes' } })).id);
  await page.goto(`${path}/runs/${id}`);
  await shows(main(page), 'résumé.md');
  expect(await main(page).innerText()).not.toContain('\\303');
});
