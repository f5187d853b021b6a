import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, shell } from '../run/workshop.ts';
import { fillIn, shows, useDialog } from '../support/browser.ts';
import { executable, skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { dialog, expectAccessible, gate, heading, markup, projectSites, region } from './project-site.ts';
import { button, link, main, row, toast } from './site.ts';

const startSite = projectSites();

test('an operator goes from search through inspect, pull request and merge to a finished run of Claude Code', async () => {
  const ending = gate({ text: `## Summary\n\nThree **pages**. ${markup}` });
  const write = (body) => {
    const folder = /working directory: ([^\s\\"]+)/i.exec(JSON.stringify(body))![1];
    const input = { file_path: join(folder, 'summary.md'), content: `Three pages. ${markup}\n` };
    return { text: `Reading it. ${markup}`, tool: 'Write', input };
  };
  const { visit, path, source, github, model, origin, project } = await startSite({
    steps: [write, shell('touch unasked.txt'), ending.step],
  });
  const script = '#!/bin/sh\necho 4\n';
  const commit = source.commit({
    'skills/pdf/SKILL.md': skillText('pdf', {
      description: `Summarises a PDF. ${markup}`,
      more: 'allowed-tools: Read Write\nargument-hint: <file>\nlicense: Apache-2.0',
      body: 'Summarise: $ARGUMENTS\n',
    }),
    'skills/pdf/scripts/pages.sh': executable(script),
  });

  const page = await visit(path, 'operator');
  await link(page, 'Find').click();
  await fillIn(page, { 'Search the public directory': 'pdf' });
  await shows(row(page, 'pdf'), 'acme/skills', '1,197');
  await expectAccessible(page);
  await link(page, 'Inspect pdf from acme/skills').click();
  await shows(main(page), commit, markup, 'Read', 'Write', 'Skipped 1 link', 'shared.md', 'Summarise: $ARGUMENTS');
  await shows(page.locator('.preview-facts'), 'Licence', 'Apache-2.0');
  await page.getByRole('navigation', { name: 'Files' }).getByText('pages.sh').click();
  await shows(region(page, 'Files'), 'echo 4', '17 B', createHash('sha256').update(script).digest('hex').slice(0, 12));
  const digest = await page.getByText(/^sha256:/).innerText();
  await expectAccessible(page);

  await useDialog(page, 'Install');
  expect(await link(page, 'Pull request #1').getAttribute('href')).toBe('https://github.com/acme/shop/pull/1');
  expect(github.pullRequests).toMatchObject([{ head: 'skills/pdf', body: expect.stringContaining(digest) }]);
  await button(page, 'Done').click();
  await link(page, 'shop').click();
  await link(page, 'Skills').click();
  await shows(region(page, 'In the project'), 'notes');
  expect(await row(page, 'pdf').count()).toBe(0);
  github.merge(1);
  await button(page, 'Refresh').click();
  await shows(row(page, 'pdf'), '.claude/skills/pdf', 'acme/skills', commit.slice(0, 7), markup);
  await expectAccessible(page);

  await button(page, 'Run pdf').click();
  await shows(dialog(page), 'It takes <file>');
  await fillIn(dialog(page), {
    Arguments: 'q3.pdf',
    Output: 'pr',
    'scripts/pages.sh': true,
    'Timeout in minutes': '5',
  });
  await expectAccessible(page);
  await button(page, 'Start run').click();
  await shows(page.getByRole('log'), `Reading it. ${markup}`, 'touch unasked.txt');
  await shows(page.locator('[aria-current=step]'), 'working');
  await expectAccessible(page);
  ending.open();

  await shows(heading(page), 'succeeded with 1 call denied');
  await shows(region(page, 'Report'), `Three pages. ${markup}`);
  await shows(region(page, '1 file changed'), 'summary.md', 'added', `Three pages. ${markup}`);
  await shows(region(page, '1 denial'), 'guard', 'touch unasked.txt');
  await shows(region(page, 'Details'), '#2 open', '300', '60', '$0.0', 'q3.pdf', 'scripts/pages.sh', '5 minutes');
  await shows(region(page, 'Log'), 'Ended', 'succeeded with 1 call denied');
  await expectAccessible(page);
  expect(model.seen()).toContain('Summarise: q3.pdf');
  expect(origin.git('show', `${github.pullRequests[1].head}:summary.md`)).toContain('Three pages.');
  expect(project.git('status', '--porcelain')).toBe('');
  expect(await main(page).locator('img').count()).toBe(0);
  await page.goto(new URL('/runs', page.url()).href);
  await shows(main(page), 'succeeded with 1 call denied');
});

test('a skill is updated and removed by pull request, and a preview whose commit is gone installs nothing', async () => {
  const { visit, path, source, github, api, params } = await startSite();
  const { id: previewId } = await api.inspectSkill({ params, body: { source: 'acme/skills', skill: 'slides' } });
  await api.installSkill({ params, body: { previewId } });
  github.merge(1);
  await api.refreshProjectSkills({ params });
  const first = source.git('rev-parse', 'HEAD');
  source.commit({ 'skills/slides/SKILL.md': skillText('slides', { body: 'Second wording.\n' }) });

  const page = await visit(path, 'operator');
  await link(page, 'Update slides').click();
  await shows(main(page), 'Second wording.');
  source.git('reset', '-q', '--hard', first);
  const third = source.commit({ 'skills/slides/SKILL.md': skillText('slides', { body: 'Third wording.\n' }) });
  source.git('reflog', 'expire', '--expire=now', '--all');
  source.git('gc', '-q', '--prune=now');
  await useDialog(page, 'Update');
  await shows(dialog(page).getByRole('alert'), 'nothing was written');
  expect(github.pullRequests).toHaveLength(1);
  await button(page, 'Cancel').click();

  await button(page, 'Inspect again').click();
  await shows(main(page), 'Third wording.');
  await shows(await useDialog(page, 'Update'), 'Pull request #2', 'slides is updated');
  github.merge(2);
  await page.goto(path);
  await button(page, 'Refresh').click();
  await shows(row(page, 'slides'), third.slice(0, 7));

  await shows(await useDialog(page, 'Remove slides'), 'Pull request #3', 'slides is removed');
  await button(page, 'Done').click();
  github.merge(3);
  await button(page, 'Refresh').click();
  await row(page, 'slides').waitFor({ state: 'detached' });
});

test("Update follows a skill's branch, and shows the skill that it has come to need", async () => {
  const { visit, path, source, origin, github, api, params } = await startSite();
  source.git('checkout', '-q', '-b', 'team/next');
  source.commit({ 'skills/slides/next.md': 'One.\n' });
  await succeeds(origin.run('add', 'acme/skills#team/next', '-s', 'slides', '-a', 'claude-code', '-y'));
  origin.commit();
  const commit = source.commit({
    'skills/slides/SKILL.md': skillText('slides', { more: 'requires: [quiz]' }),
    'skills/quiz/SKILL.md': skillText('quiz', { more: 'allowed-tools: Bash' }),
  });
  source.git('checkout', '-q', 'main');
  await api.refreshProjectSkills({ params });

  const page = await visit(path, 'operator');
  await shows(row(page, 'slides'), 'acme/skills#team/next');
  await link(page, 'Update slides').click();
  await shows(main(page), commit, 'It needs the skill quiz');
  await expectAccessible(page);
  await shows(await useDialog(page, 'Update', { 'Accept its findings': true }), 'Pull request #1');
  github.merge(1);
  expect(origin.readJson('skills-lock.json').skills).toMatchObject({ slides: { ref: 'team/next' }, quiz: { commit } });
});

test('an admin picks one skill of a repository, accepts its findings and installs it into a profile', async () => {
  const { visit, path, source, machine, github } = await startSite();
  source.commit({ 'skills/slides/SKILL.md': skillText('slides', { more: 'allowed-tools: Bash' }) });
  const page = await visit(`${path}/find`, 'admin');
  await page.clock.install();
  await useDialog(page, 'Inspect a repository', { Repository: 'https://git.example.invalid/acme/skills' });
  await shows(page.getByRole('alert'), 'git.example.invalid');
  await page.goBack();
  await useDialog(page, 'Inspect a repository', { Repository: 'acme/skills' });
  await link(page, 'slides').click();
  await shows(region(page, 'Findings'), 'unrestricted-shell');
  await page.clock.fastForward('15:01');
  await shows(main(page), 'This preview has expired');
  expect(await button(page, 'Install').count()).toBe(0);
  await button(page, 'Inspect again').click();

  await shows(
    await useDialog(page, 'Install', { Into: 'profile', 'Accept its findings': true }),
    'slides is installed',
  );
  expect(machine.home.readJson('.claude/skills/slides/.skillmoat.json')).toMatchObject({ source: 'acme/skills' });
  await page.goto(path);
  await shows(region(page, "In the runner's profiles"), 'slides', 'acme/skills');
  await useDialog(page, 'Remove slides');
  await shows(toast(page), 'Removed slides');
  await eventually(() => machine.home.has('.claude/skills/slides')).toBe(false);
  expect(github.pullRequests).toEqual([]);
});

test("an operator sees skills by where they come from, and may not change a profile's or override a verdict", async () => {
  const { visit, path, machine, source, api, params } = await startSite();
  const plugin = machine.folder('kit', { 'skills/lint/SKILL.md': skillText('lint') });
  machine.home.write({
    '.claude/skills/notes/SKILL.md': skillText('notes'),
    '.claude/settings.json': JSON.stringify({ enabledPlugins: { 'kit@acme': true } }),
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { 'kit@acme': [{ installPath: plugin.path }] },
    }),
  });
  await api.refreshProjectSkills({ params });
  const page = await visit(path, 'operator');
  for (const name of ['notes', 'diary'])
    await page.request.put(`/api/v1/account/skills/${name}`, {
      data: skillText(name),
      headers: { origin: new URL(page.url()).origin, 'content-type': 'application/octet-stream' },
    });
  await page.reload();
  await shows(region(page, 'In the project'), 'notes', 'shadows your own');
  await shows(region(page, 'From your account'), 'diary');
  await shows(region(page, "In the runner's profiles"), 'shadowed by the project');
  await shows(region(page, 'From plugins'), 'kit:lint', 'Run');
  expect(await button(page, 'Remove notes').count()).toBe(1);

  source.commit({ 'skills/slides/tool.bin': executable(Buffer.from('\x7fELF\0\0\0\0', 'latin1')) });
  await page.goto(`${path}/inspect?source=acme/skills&skill=slides`);
  await shows(main(page), 'Only an admin may install it');
  const admin = await visit(page.url(), 'admin');
  await button(admin, 'Install').click();
  await admin.getByLabel('Override the verdict').check();
  await button(admin, 'Open pull request').click();
  await shows(dialog(admin), 'Pull request #1');
});
