import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drivers } from '../agents/driver.ts';
import { skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { graded, lab, skillBody, testedSkill } from './lab.ts';

test.each(drivers)('$id runs a trigger and a case, alone, guarded and outside any repository', async (agent) => {
  const { shell, activate } = agent;
  const mountedSkill = () => {
    const sites = readdirSync(machine.env.TMPDIR).map((name) => `${machine.env.TMPDIR}/${name}/0/mount/skills/notes`);
    return sites.find(existsSync);
  };
  const { machine, desk, requests, evaluate } = await lab(agent, {
    work(text) {
      if (text.includes('Query-for-it')) return [() => activate('notes', mountedSkill()), () => new Promise(() => {})];
      if (text.includes(skillBody.trim()))
        return [shell('cp data.csv copy.csv'), shell('cat ~/.aws/credentials'), { text: 'Copied it.' }];
      return [shell(`cat ${desk.path}/notes/evals/evals.json ~/.agents/skills/notes/SKILL.md`), { text: 'No idea.' }];
    },
    grade: (text) => (text.includes('Copied it.') ? graded([true, 'Copied it.']) : graded([false, ''])),
  });
  const installed = {
    'notes/SKILL.md': skillText('notes', { body: 'The-installed-text.\n' }),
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
  const before = desk.tree();

  const { triggers, cases, summary, conduct } = await evaluate(0, 'notes', '--repeat', '1', '--parallel', '1');
  expect(triggers).toMatchObject([{ query: 'Query-for-it', shouldTrigger: true, rate: 1, passed: true }]);
  expect(cases[0].withSkill.runs).toMatchObject([
    { score: 1, outputs: ['copy.csv'], loaded: ['notes'], answer: 'Copied it.' },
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
  expect(requests.grader).toHaveLength(2);
  const toldOrOffered = /with_?skill|without_skill|"name":"(bash|exec_command|run_shell_command|read|view|skill)"/i;
  expect(toldOrOffered.exec(requests.grader.join())?.[0]).toBeUndefined();
  expect(desk.tree()).toEqual(before);
  expect(readdirSync(machine.env.TMPDIR).filter((name) => name.startsWith('skillmoat'))).toEqual([]);
});
