import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

test("doctor tells once of a skill that has the name of one of Codex's own", async () => {
  const { home, project } = scratch();
  home.write({ '.codex/config.toml': '', '.codex/skills/.system/maker/SKILL.md': skillText('maker') });
  project.write({ '.agents/skills/maker/SKILL.md': skillText('maker', { body: 'Ours.\n' }) });
  const { problems } = (await project.run('doctor', '--json')).json();
  expect(problems.filter(({ code }) => code === 'name-clash')).toMatchObject([{ fix: 'skillmoat remove maker' }]);
});
