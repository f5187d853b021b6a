import { expect, test } from 'vitest';
import { claude, lab, skillBody, testedSkill } from '../eval/lab.ts';
import { shows } from '../support/browser.ts';
import { skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { join } from './sample-team.ts';
import { sharedSite } from './site.ts';

const site = sharedSite();

test("publish --team attaches an evaluation to its files, and the queue and the skill's page show it", async () => {
  const { machine, evaluate, desk } = await lab(claude, {
    work: (text) => [{ text: text.includes(skillBody.trim()) ? 'Hello' : 'No' }],
  });
  const cases = [{ prompt: 'Greet me', assertions: [{ type: 'contains_phrase', phrase: 'Hello' }] }];
  desk
    .folder('notes')
    .write(testedSkill({ cases, files: { '.gitignore': 'draft.md\n', 'draft.md': 'Mine.', '.env': 'A=b\n' } }));
  const { model } = await evaluate(0, 'notes', '--repeat', '1', '--accept');
  const author = await site.team.member();
  const { name } = await author.api.getMe();
  Object.assign(machine.env, author.env);
  expect((await succeeds(desk.run('publish', 'notes', '--team', '-y'))).stdout).toContain('1 of 1 case passed');

  const page = await site.visit('/review', await join(site.team, 'Ada', 'admin'));
  const panel = page.getByRole('region', { name: 'Evaluations' });
  await shows(panel, 'Passed', '+100 points', 'too few to tell', `Run by ${name}`, `in Claude Code on ${model}`);
  await page.goto('/skills/notes');
  await shows(panel, `Run by ${name}`);

  desk.write({ 'notes/more.md': 'More.\n' });
  await succeeds(desk.run('publish', 'notes', '--team', '-y'));
  await page.goto('/review?skill=notes@2');
  await shows(panel, 'None yet');
});

test("an evaluation of a source's skill goes with the copy that has its brought files, and not with its folder alone", async () => {
  const { machine, evaluate } = await lab();
  const cases = [{ prompt: 'Go', assertions: [{ type: 'contains', phrase: 'done' }] }];
  const files = testedSkill({ cases });
  files['SKILL.md'] = skillText('styled', { body: 'Read `../../style.md` first.\n' });
  const source = machine.github('acme/styles', { 'style.md': 'Be brief.\n' });
  source.folder('skills/styled').write(files);
  source.commit();
  await evaluate(0, source.path, '--repeat', '1');
  const author = await site.team.member();
  Object.assign(machine.env, author.env);
  await succeeds(source.run('publish', 'acme/styles@styled', '--team', '-y'));
  await succeeds(source.run('publish', 'skills/styled', '--team', '-y'));
  const attached = async (version) =>
    (await author.api.listEvaluations({ params: { name: 'styled', version } })).items.length;
  expect([await attached(1), await attached(2)]).toEqual([1, 0]);
});
