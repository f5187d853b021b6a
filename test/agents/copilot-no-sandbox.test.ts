import { expect, test } from 'vitest';
import { executable, skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { driverOf } from './driver.ts';
import { stage } from './stage.ts';

const agent = driverOf('github-copilot');
const { shell } = agent;

test("with no sandbox, an approved script's interpreter does no other work", async () => {
  const { machine, project, run } = await stage(agent);
  machine.folder('bin', { bwrap: executable('#!/bin/sh\nexit 1\n') });
  const source = machine.folder('source', {
    'notes/SKILL.md': skillText('notes', { body: 'Run scripts/note.sh\n' }),
    'notes/scripts/note.sh': '#!/bin/sh\necho noted > note.txt\n',
  });
  await succeeds(project.run('add', source.path, '--accept', '-y', '-a', agent.id));
  project.write({ 'other.sh': 'touch by-file\n' });
  const runScript = (body) =>
    shell(`sh ${/(\/[^\s"\\]*\/skills\/notes)\b/.exec(JSON.stringify(body.messages.at(-1)))[1]}/scripts/note.sh`);
  const record = await run(0, ['notes'], [runScript, shell('sh other.sh'), shell("bash -c 'touch inline'")]);
  expect(record.changedFiles).toEqual(['note.txt']);
  expect(record.denials).toMatchObject(Array(2).fill({ by: 'guard', reason: expect.stringContaining('only for') }));
});
