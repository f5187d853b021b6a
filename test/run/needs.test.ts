import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { runtimes, shell, workshop } from './workshop.ts';

test('a run has the skills that its skill needs beside it, and no others', async () => {
  const readRules = (body) => {
    const [, folder] = /Base directory for this skill: (.*?)\\n/.exec(JSON.stringify(body));
    return { tool: 'Read', input: { file_path: `${folder}/../marking/rules.md` } };
  };
  const shop = await workshop({ steps: [readRules] });
  shop.machine.home.folder('.agents/skills').write({
    'study/SKILL.md': skillText('study', { body: 'Run a /quizzing session.' }),
    'quizzing/SKILL.md': skillText('quizzing', { body: 'Grade by [the rules](../marking/rules.md).' }),
    'marking/SKILL.md': skillText('marking'),
    'marking/rules.md': 'BE FAIR\n',
  });
  const { skills, denials } = await shop.run(0, 'study');
  expect([skills.map(({ name }) => name), denials]).toEqual([['study', 'quizzing', 'marking'], []]);
  expect(JSON.stringify(shop.model.requests.at(-1))).toContain('BE FAIR');
});

test.each(runtimes)(
  'on %s, a script called by its committed path is denied with the command that runs it',
  async (runtime) => {
    const asTold = (body) => shell(/run `([^`]+)` instead/.exec(JSON.stringify(body))[1])(body);
    const shop = await workshop({
      steps: [shell('sh .agents/skills/brief/scripts/pull.sh'), asTold],
      files: {
        '.agents/skills/brief/SKILL.md': skillText('brief', { more: 'allowed-tools: [run_script]' }),
        '.agents/skills/brief/scripts/pull.sh': 'echo FUNDING $((20 + 22))\n',
      },
    });
    const { id } = await shop.run(0, 'brief', '--accept', '--profile', runtime);
    expect(JSON.stringify(shop.model.requests.at(-1))).toContain('FUNDING 42');
    expect((await shop.project.run('runs', 'logs', id)).stdout).toMatch(/== succeeded with 1 call denied\n$/);
  },
);
