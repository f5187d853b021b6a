import { expect, test } from 'vitest';
import { readPersona } from '../../src/run/plan/persona.ts';
import { link, skillText } from '../support/files.ts';
import { exits, scratch } from '../support/scratch.ts';
import { runtimes, workshop, writeNotes } from './workshop.ts';

const persona = (more = '') => `---\nname: Ada\nrole: Analyst\nskills:\n  - notes\nmood: calm\n${more}---\nBe brief.\n`;

test.each(runtimes)(
  'skills reach a persona on %s attached, mentioned and offered, and stay out of the diff',
  async (runtime) => {
    const loadNotes = (body) =>
      body.messages
        ? { tool: 'Skill', input: { skill: 'skillmoat-run:notes' } }
        : {
            tool: 'exec_command',
            input: { cmd: `cat ${/notes, by reading (\S+\.md)/.exec(JSON.stringify(body))[1]}` },
          };
    const shop = await workshop({
      steps: [loadNotes, writeNotes],
      files: {
        '.agents/ada/persona.md': persona(`provider: ${runtime}\n`),
        '.agents/skills/billing/SKILL.md': skillText('billing', { description: 'Reconciles invoices with payments.' }),
        '.agents/skills/slides/SKILL.md': skillText('slides', { description: 'Makes a deck of slides.' }),
        'docs/a.md': 'a',
      },
    });
    shop.machine.home.write({ '.agents/skills/tone/SKILL.md': skillText('tone', { body: 'WRITE PLAINLY' }) });
    const task =
      'Check each invoice against its payment, in @tone. See @docs and @docs/a.md, then tell bo@example.invalid';
    const record = await shop.run(0, '--persona', 'ada', task);

    expect(record).toMatchObject({ persona: 'ada', runtime, changedFiles: ['notes.txt'], denials: [] });
    expect(record.skills.map(({ name, via }) => `${name} ${via}`)).toEqual([
      'tone mentioned',
      'notes attached',
      'billing offered',
    ]);
    for (const text of [
      'You are Ada. Your role: Analyst',
      'Be brief.',
      'Check each invoice',
      'WRITE PLAINLY',
      'Take notes on',
    ])
      expect(shop.model.seen()).toContain(text);
    shop.expectNothingLeft();
  },
);

test("an attached skill's script and estimate do not keep a task from starting, and a mentioned one's do", async () => {
  const shop = await workshop({
    files: {
      '.agents/ada/persona.md': persona(),
      '.agents/skills/notes/SKILL.md': skillText('notes', { more: 'estimated-cost-usd: 0.2' }),
      '.agents/skills/notes/scripts/tidy.sh': 'echo tidy\n',
    },
  });
  const { stderr } = await exits(0, shop.project.run('run', '--persona', 'ada', 'Say hello'));
  expect(stderr).toContain('may not use notes/scripts/tidy.sh');
  await exits(3, shop.project.run('run', '--persona', 'ada', '-y', 'Use @notes'));
});

test('`personas` lists them, and `validate` names what keeps one from running', async () => {
  const { project } = scratch();
  project.write({
    '.agents/skills/notes/SKILL.md': skillText('notes'),
    '.agents/ada/persona.md': persona('provider: abacus\n'),
    '.agents/bo/persona.md': '---\nskills: [absent]\n---\n',
    '.agents/cy/persona.md': '',
    '.agents/di/persona.md': '---\nskill: [notes]\n---\n',
    '.agents/ed/persona.md': '---\nskills: [notes, more\n---\n',
  });
  expect((await exits(0, project.run('personas'))).stdout).toMatch(/ada +Ada +Analyst +- +notes/);
  expect((await exits(1, project.run('personas', 'validate'))).stdout).toMatchInlineSnapshot(`
    "ada: warning: the provider abacus cannot run here, so the default agent does
    bo: error: no skill is named absent
    cy: error: .agents/cy/persona.md is empty
    di: warning: \`skill\` attaches nothing; write \`skills\`
    ed: error: .agents/ed/persona.md has a list under \`skills\` that is not valid YAML
    2 of 5 personas can run.
    "
  `);
  await exits(0, project.run('personas', 'validate', 'ada'));
});

test.each([
  ['with a byte-order mark and CRLF', `\ufeff${persona().replaceAll('\n', '\r\n')}`],
  ['with skills on one line', persona().replace('\n  - notes', ' notes')],
  ['with skills in brackets', persona().replace('\n  - notes', ' ["@notes"]')],
])('a persona %s reads the same', (_, text) => {
  const { project } = scratch();
  project.write({ '.agents/ada/persona.md': text });
  expect(readPersona(project.path, 'ada')).toMatchObject({
    skills: ['notes'],
    instructions: 'You are Ada. Your role: Analyst\n\nBe brief.',
  });
});

test.each([
  [Buffer.from(persona(), 'utf16le'), 'not UTF-8'],
  ['---\nskills: [notes]\nBe brief.', 'closes'],
  ['---\nskills:\n  notes: true\n---\n', 'must list names'],
  ['', 'is empty'],
  [link('../../../home/.gitconfig'), 'leaves the project'],
])('a persona that cannot be read says why (%#)', (file, problem) => {
  const { project } = scratch();
  project.write({ '.agents/ada/persona.md': file });
  expect(() => readPersona(project.path, 'ada')).toThrow(problem);
});
