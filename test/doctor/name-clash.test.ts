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

test('two skills of one name in a project are one problem, whose fix names the folder that goes', async () => {
  const { home, project } = scratch();
  home.write({ '.codex/config.toml': '' });
  project.write({
    '.agents/skills/maker/SKILL.md': skillText('maker'),
    '.codex/skills/maker/SKILL.md': skillText('maker', { body: 'Other.\n' }),
  });
  const { problems } = (await project.run('doctor', '--json')).json();
  expect(problems.filter(({ code }) => code === 'name-clash')).toMatchObject([
    {
      message: expect.stringMatching(
        /^.agents\/skills\/maker, .codex\/skills\/maker: .* the project skill in .agents\/skills/,
      ),
      fix: 'rename or delete .codex/skills/maker',
    },
  ]);
});
