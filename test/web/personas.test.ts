import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { triggerHeaders } from '../../src/protocol/triggers.ts';
import { eventually } from '../run/workshop.ts';
import { shows } from '../support/browser.ts';
import { skillText } from '../support/files.ts';
import { dialog, expectAccessible, heading, markup, projectSites } from './project-site.ts';
import { button, main } from './site.ts';

const startSite = projectSites();
const files = {
  '.agents/ada/persona.md': '---\nname: Ada\nrole: Analyst\nprovider: codex\nskills: [notes]\n---\nBe brief.\n',
  '.agents/bo/persona.md': `---\nrole: ${markup}\nskills: [absent]\n---\n`,
  '.agents/skills/tone/SKILL.md': skillText('tone', { body: 'WRITE PLAINLY\n' }),
  '.agents/skills/totals/SKILL.md': skillText('totals', { body: 'ADD IT UP\n' }),
};

test('an operator gives a persona a task, and completes a mention by keyboard', async () => {
  const { visit, path, model, api } = await startSite({ files });
  const page = await visit(`${path}/personas`, 'operator');
  await shows(main(page), 'bo cannot run');
  await shows(main(page), markup);
  await expectAccessible(page);
  expect(await button(page, 'Start a task for bo').count()).toBe(0);

  await button(page, 'Start a task for Ada').press('Enter');
  const [task, list] = [page.getByRole('textbox', { name: 'Task' }), page.getByRole('listbox')];
  await task.pressSequentially('Tell a@t');
  expect(await list.count()).toBe(0);
  await task.pressSequentially(' with @to');
  await shows(list, '@totals');
  await expectAccessible(page);
  await task.press('Escape');
  expect([await list.count(), await dialog(page).count()]).toEqual([0, 1]);
  for (const key of ['Backspace', 'ArrowDown', 'Enter']) await task.press(key);
  await task.pressSequentially('now');
  expect(await task.inputValue()).toBe('Tell a@t with @totals now');

  await button(page, 'Start run').press('Enter');
  await shows(heading(page), 'persona ada');
  await eventually(async () => (await api.listRuns()).items[0].status).toBe('succeeded');
  expect(model.requests[0]).toHaveProperty('input');
  expect(model.seen()).toMatch(/You are Ada.*ADD IT UP/);
});

test('a Run dialog that opens before the runner has read the project gets its skills and personas', async () => {
  const { visit, path } = await startSite({ files });
  const page = await visit(`${path}/runs`, 'operator');
  const unread = { commit: null, refreshedAt: null, problem: null, proposals: [], installed: [], combined: [] };
  await page.route(/\/api\/.*\/skills(\?|$)/, (route) => route.fulfill({ json: unread }));
  await button(page, 'Run a skill').click();
  await shows(dialog(page), "has yet to read the project's skills");
  await page.unrouteAll();
  await shows(dialog(page), 'totals', 'Persona');
});

test("a schedule and a trigger keep a persona's task, and a payload's mention loads nothing", async () => {
  const { visit, path, model, api, params, finished } = await startSite({ files });
  const run = { persona: 'ada', arguments: 'In @tone, answer: {{text}}' };
  await api.createSchedule({ params, body: { name: 'weekly', cron: '0 9 1 1 *', timeZone: 'UTC', run } });
  await shows(main(await visit(`${path}/schedules`, 'viewer')), 'persona ada');

  const fields = [{ path: 'text', pattern: '.*', maxLength: 100 }];
  const { url, secret } = await api.createTrigger({ params, body: { name: 'asked', run, fields } });
  const [body, time] = [JSON.stringify({ text: 'use @totals' }), String(Math.floor(Date.now() / 1000))];
  const headers = {
    'content-type': 'application/json',
    [triggerHeaders.timestamp]: time,
    [triggerHeaders.delivery]: 'one',
    [triggerHeaders.signature]: `sha256=${createHmac('sha256', secret).update(`${time}.one.${body}`).digest('hex')}`,
  };
  const { runId } = await (await fetch(url, { method: 'POST', headers, body })).json();
  expect(await finished(runId)).toMatchObject({ status: 'succeeded', request: { persona: 'ada' } });
  expect(model.seen()).toMatch(/WRITE PLAINLY.*use @totals/);
  expect(model.seen()).not.toContain('ADD IT UP');
});
