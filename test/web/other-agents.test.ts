import { expect, test } from 'vitest';
import { driverOf } from '../agents/driver.ts';
import { eventually } from '../run/workshop.ts';
import { shows } from '../support/browser.ts';
import { link as symlink } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { dialog, projectSites } from './project-site.ts';
import { button, link, main } from './site.ts';

const startSite = projectSites();
const gemini = driverOf('gemini-cli');

test("an operator chooses Gemini CLI for a run, and updates a shared skill through the project's own profile", async () => {
  const { visit, path, origin, api, params } = await startSite({
    steps: [gemini.shell('touch noted'), { text: 'All noted.' }],
    prepare({ machine, model }) {
      Object.assign(machine.env, gemini.connect(machine, model.url));
      machine.folder('bin', { gemini: symlink(gemini.program) });
    },
  });
  await succeeds(origin.run('add', 'acme/skills', '-s', 'slides', '-a', 'universal', '-y'));
  origin.commit();
  await api.refreshProjectSkills({ params });

  const page = await visit(path, 'operator');
  await button(page, 'Run notes').first().click();
  await dialog(page).getByLabel('Profile').selectOption('gemini-cli');
  await button(page, 'Start run').click();
  await eventually(async () => (await api.listRuns()).items[0]?.phase).toBe('done');
  await shows(main(page), 'All noted.', 'It is empty.', 'gemini-cli', gemini.model);

  await api.updateProject({ params, body: { defaultProfile: 'gemini-cli' } });
  await page.goto(path);
  expect(await link(page, 'Update slides').getAttribute('href')).toContain('profile=gemini-cli');
});
