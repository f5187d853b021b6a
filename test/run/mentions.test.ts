import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { exits } from '../support/scratch.ts';
import { runtimes, shell, workshop, writeNotes } from './workshop.ts';

/** Its `depth` is not valid YAML. */
const brief = `---
name: competitor-brief
description: |
  Writes a page about a rival.
allowed-tools:
  - read_file
  - run_script        # for the script
input-schema:
  company: string
  depth: "quick" | "deep"
estimated-cost-usd: 0.20
---
STUDY THE RIVAL
`;

test.each(runtimes)('on %s a mention loads its skill and starts its limits, with no persona', async (runtime) => {
  const more = 'allowed-tools: []\ndisable-model-invocation: true';
  const shop = await workshop({
    steps: [writeNotes],
    files: { '.agents/skills/look/SKILL.md': skillText('look', { body: 'ONLY LOOK\n', more }) },
  });
  const record = await shop.run(0, 'Fix the @param tags with @look', '--profile', runtime);
  expect(JSON.stringify(shop.model.requests[0]).match(/ONLY LOOK/g)).toHaveLength(1);
  expect(record).toMatchObject({ skill: null, persona: null, changedFiles: [], denials: [{ by: 'guard' }] });
  expect(record.skills).toMatchObject([{ name: 'look', via: 'mentioned' }]);

  await shop.run(0, 'notes', 'as in @look', '--profile', runtime);
  expect(JSON.stringify(shop.model.requests.at(-1))).toMatch(/ONLY LOOK.*Take notes|Take notes.*ONLY LOOK/);
});

test("Claude Code runs what a mentioned skill's allowed-tools name, as it does for a typed one", async () => {
  const shop = await workshop({
    steps: [shell('git mv README.md READ.md')],
    files: { '.agents/skills/mover/SKILL.md': skillText('mover', { more: 'allowed-tools: Bash(git mv:*)' }) },
  });
  expect((await shop.run(0, 'Rename it with @mover')).changedFiles).toContain('READ.md');
});

test('a misspelt mention gets a suggestion, and one that policy bars is refused', async () => {
  const { project } = await workshop({ files: { 'skillmoat.json': '{ "notRunnable": ["cs-worker"] }' } });
  expect((await exits(0, project.run('run', 'Use @ntoes.'))).stderr).toContain('did you mean notes?');
  expect((await exits(3, project.run('run', 'Use @cs-worker'))).stderr).toContain('not_runnable');
});

test.each(runtimes)('%s gets a skill whose frontmatter it would reject, with a choice left out', async (runtime) => {
  const shop = await workshop({ files: { '.agents/skills/competitor-brief/SKILL.md': brief } });
  for (const words of [['/competitor-brief', 'company=acme'], ['/competitor-brief company=acme']]) {
    const record = await shop.run(0, ...words, '-y', '--profile', runtime);
    expect(record).toMatchObject({ skill: 'competitor-brief', arguments: 'company=acme', changedFiles: [] });
    expect(JSON.stringify(shop.model.requests.at(-1))).toContain('STUDY THE RIVAL');
  }
});

test.each([
  ['claude-code', skillText('odd', { more: 'user-invocable: false' })],
  ['codex', skillText('o'.repeat(70))],
])('a run fails if %s does not load its skill', async (runtime, text) => {
  const shop = await workshop({ files: { '.agents/skills/odd/SKILL.md': text } });
  expect(await shop.run(1, 'odd', '--profile', runtime)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('did not load the skill'),
  });
});
