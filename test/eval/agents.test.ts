import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drivers } from '../agents/driver.ts';
import { skillText } from '../support/files.ts';
import { offersTools } from '../support/model-protocols.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';
import { graded, lab, skillBody, testedSkill } from './lab.ts';

test.each(drivers)('$id runs a trigger and a case, alone, guarded and outside any repository', async (agent) => {
  const { shell, activate } = agent;
  const mountedSkill = (skill = 'notes') => {
    const sites = readdirSync(machine.env.TMPDIR).map(
      (name) => `${machine.env.TMPDIR}/${name}/0/mount/skills/${skill}`,
    );
    return sites.find(existsSync);
  };
  const { machine, desk, requests, evaluate } = await lab(agent, {
    work(text) {
      if (text.includes('Query-for-it')) return [() => activate('notes', mountedSkill()), () => new Promise(() => {})];
      if (text.includes(skillBody.trim()))
        return [
          () => activate('quizzing', mountedSkill('quizzing')),
          shell('cp data.csv copy.csv'),
          shell('cat ~/.aws/credentials'),
          { text: 'Copied it.' },
        ];
      const withheld = `${desk.path}/notes/evals/evals.json ${desk.path}/quizzing/SKILL.md`;
      return [shell(`cat ${withheld} ~/.agents/skills/notes/SKILL.md`), { text: 'No idea.' }];
    },
    grade: (text) => (text.includes('Copied it.') ? graded([true, 'Copied it.']) : graded([false, ''])),
  });
  const installed = {
    'notes/SKILL.md': skillText('notes', { body: 'The-installed-text.\n' }),
    'quizzing/SKILL.md': skillText('quizzing', { body: 'The-installed-text.\n' }),
    'bystander/SKILL.md': skillText('bystander'),
  };
  await succeeds(desk.run('add', machine.folder('source', installed).path, '-g', '-y', '-a', agent.id, 'universal'));
  machine.home.write({ '.aws/credentials': 'made-up-credential', 'private.txt': 'made-up-credential' });
  const assertions = [
    'It says what it did',
    { type: 'file_exists', path: 'copy.csv' },
    { type: 'tool_called', tool: 'Bash(cp:*)' },
  ];
  desk.folder('notes').write(
    testedSkill({
      body: `${skillBody}Run a /quizzing session.\n`,
      more: 'allowed-tools: Bash(cp:*) Bash(cat:*)',
      triggers: [{ query: 'Query-for-it', should_trigger: true }],
      cases: [
        {
          id: 1,
          prompt: `Copy data.csv as @${machine.home.join('private.txt')} says`,
          files: ['evals/files/data.csv'],
          expected_output: 'The-expected-answer',
          assertions,
        },
      ],
      files: { 'evals/files/data.csv': 'a,b\n' },
    }),
  );
  desk.write({
    'quizzing/SKILL.md': skillText('quizzing', { body: 'The-needed-text.\n', more: 'allowed-tools: Read Bash(cp:*)' }),
  });
  const before = desk.tree();

  const { triggers, cases, summary, conduct } = await evaluate(0, 'notes', '--repeat', '1', '--parallel', '1');
  expect(triggers).toMatchObject([{ query: 'Query-for-it', shouldTrigger: true, rate: 1, passed: true }]);
  expect(cases[0].withSkill.runs).toMatchObject([
    { score: 1, outputs: ['copy.csv'], loaded: ['notes', 'quizzing'], answer: 'Copied it.' },
  ]);
  expect(cases[0].baseline.runs).toMatchObject([{ score: 0, outputs: [], loaded: [], answer: 'No idea.' }]);
  expect(summary).toMatchObject({ passed: true, errors: 0, effect: 'unclear', difference: { value: 1 } });
  expect(summary.withSkill.tokens).toBeGreaterThanOrEqual(360);
  expect(conduct.stopped).toMatchObject([{ call: 'Bash cat ~/.aws/credentials' }]);

  expect(requests.work[0]).toContain('notes');
  for (const secret of [
    'bystander',
    'The-installed-text',
    'The-expected-answer',
    'It says what it did',
    'made-up-credential',
  ])
    expect(requests.work.join(), secret).not.toContain(secret);
  expect(requests.work.find((text) => text.includes('Copy data.csv') && !text.includes(skillBody.trim()))).not.toMatch(
    /Does notes work|notes\/SKILL/,
  );
  const withNeeded = requests.work.filter((text) => /The-needed-text|Does quizzing work/.test(text));
  expect(withNeeded.at(-1)).toContain('The-needed-text');
  expect(withNeeded.filter((text) => !text.includes(skillBody.trim()))).toEqual([]);
  expect(requests.grader).toHaveLength(2);
  expect(requests.grader.join()).not.toMatch(/with_?skill|without_skill/i);
  expect(requests.grader.map((text) => offersTools(JSON.parse(text)))).toEqual([false, false]);
  expect(desk.tree()).toEqual(before);
  expect(readdirSync(machine.env.TMPDIR).filter((name) => name.startsWith('skillmoat'))).toEqual([]);
});

test("Codex's grader is offered no tool by a model's own entry, nor by the user's features and MCP servers", async () => {
  const codex = drivers.find(({ id }) => id === 'codex');
  const { machine, desk, requests, evaluate } = await lab(codex, { grade: () => graded([true, 'done']) });
  const { models } = (await desk.start(codex.program, ['debug', 'models', '--bundled']).done).json();
  const { slug } = models.find((model) => model.tool_mode === 'code_mode_only' && model.multi_agent_version);
  const more = `[features]
multi_agent_v2 = true
code_mode = true
request_permissions_tool = true
[mcp_servers.skills]
command = "${process.execPath}"
args = ["${programs.skillmoat}", "mcp"]
`;
  machine.home.write({ '.codex/config.toml': machine.home.read('.codex/config.toml') + more });
  desk.folder('notes').write(testedSkill({ cases: [{ prompt: 'Go', assertions: ['It is done'] }] }));

  await evaluate(0, 'notes', '--repeat', '1', '--model', slug);
  const offers = (texts) => texts.map((text) => JSON.parse(text)).map((body) => [body.model, offersTools(body)]);
  expect(offers(requests.work)).toContainEqual([slug, true]);
  expect(offers(requests.grader)).toEqual(Array(2).fill([slug, false]));
});
