import { expect, test } from 'vitest';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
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

test("a needed skill's script runs with --accept, though the agent loads the worktree's copy of that skill", async () => {
  const asTold = (body) => shell(/run `([^`]+)` instead/.exec(JSON.stringify(body))[1])(body);
  const shop = await workshop({
    steps: [{ tool: 'Skill', input: { skill: 'lint' } }, shell('sh .claude/skills/lint/scripts/go.sh'), asTold],
    files: {
      '.claude/skills/ship/SKILL.md': skillText('ship', { body: 'Invoke the `lint` skill.\n' }),
      '.claude/skills/lint': link('../../tools/lint'),
      'tools/lint/SKILL.md': skillText('lint'),
      'tools/lint/scripts/go.sh': 'echo LINTED $((20 + 22))\n',
    },
  });
  const { denials } = await shop.run(0, 'ship', '--accept', '--profile', 'claude-code');
  expect(denials).toMatchObject([{ by: 'guard', reason: expect.stringContaining('sandbox') }]);
  expect(JSON.stringify(shop.model.requests.at(-1))).toContain('LINTED 42');
});

test("the skill of a project's plugin runs with that plugin, while all of it is as approved", async () => {
  const shop = await workshop({ steps: [{ text: 'Audited.' }] });
  const source = shop.machine.folder('kit', {
    '.claude-plugin/plugin.json': '{"name":"kit"}',
    'skills/audit/SKILL.md': skillText('audit', { body: 'From the plugin.\n' }),
    'agents/checker.md': '---\nname: checker\ndescription: Checks-a-file\n---\nCheck.\n',
  });
  await succeeds(shop.project.run('add', source.path, '--plugin', 'kit', '-a', 'claude-code', '--accept'));
  await shop.run(0, 'kit:audit', '--profile', 'claude-code');
  for (const text of ['From the plugin.', 'Checks-a-file']) expect(shop.model.seen()).toContain(text);

  shop.project.write({ '.claude/skills/kit/agents/checker.md': 'Changed.\n' });
  expect((await exits(3, shop.project.run('run', 'kit:audit', '--profile', 'claude-code'))).stderr).toContain(
    'has changed',
  );
});

test('a skill that waits for files runs when it is named, with the tools that were granted to it', async () => {
  const shop = await workshop({
    steps: [shell('git config --local demo.word granted'), shell('git gc --auto')],
    files: { '.claude/skills/lint/SKILL.md': skillText('lint', { more: 'paths: "**/*.go"\nallowed-tools: Read' }) },
  });
  expect((await succeeds(shop.project.run('catalog', '--agent', 'claude-code'))).stdout).toContain('touches **/*.go');
  await succeeds(shop.project.run('grant', 'lint', '--tool', 'Bash(git gc:*)'));
  const { denials } = await shop.run(0, 'lint', '--profile', 'claude-code');
  expect(denials.map(({ call }) => call)).toEqual([expect.stringContaining('git config')]);
  expect((await succeeds(shop.project.run('guard', 'log', '--json'))).json().neverUsed).not.toContain('lint');
});
