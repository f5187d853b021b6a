import { expect, it } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { skipWithout } from '../support/skip.ts';
import { conversation, every, expectLines, workshop } from './guarded.ts';

it('leaves Claude Code its scratch folder where that is not below TMPDIR, as on macOS', async () => {
  skipWithout('userIds');
  const { machine, home, project, handWrite } = workshop();
  handWrite('one');
  const env = { ...machine.env, CLAUDE_CODE_TMPDIR: home.join('.scratch') };
  const talk = conversation({ context: createContext({ cwd: project.path, env }) });
  expect(await talk.say('/one')).toBeUndefined();
  const own = ['/tmp', env.CLAUDE_CODE_TMPDIR].map((folder) => `${folder}/claude-${process.getuid()}/task.output`);
  await expectLines(talk, {
    ...every(
      own.flatMap((path) => [`cat ${path}`, `echo 1 > ${path}`]),
      'silent',
    ),
    'echo 1 > /tmp/notes.txt': 'silent',
    'cat ~/.other/task.output': 'ask',
  });
});
