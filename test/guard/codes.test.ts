import { expect, test } from 'vitest';
import { endGuardedRun, startGuardedRun } from '../../src/guard/guarded-run.ts';
import { activeWith, codeIn, conversation, every, expectLines, workshop } from './guarded.ts';

async function asked(line, options = {}) {
  const shop = await activeWith(options, 'codex');
  expect(await shop.talk.bash(line)).toBe('deny');
  return { ...shop, code: codeIn(shop.talk.reason) };
}

test("a typed code says yes to that one act, and the skill's turn goes on", async () => {
  const { talk, code } = await asked('npm publish', { tools: 'Bash(npm:*)' });
  expect(talk.reason.split('\n')).toHaveLength(2);
  await talk.bash('npm unpublish x');
  const other = codeIn(talk.reason);
  await talk.say(` ${code.toUpperCase()}\n`);
  await expectLines(talk, { 'npm publish': 'silent', make: 'deny', 'npm unpublish x': 'deny' });
  await talk.say(other);
  await expectLines(talk, { 'npm publish': 'silent', make: 'silent', 'npm unpublish x': 'deny' });
});

test('a code counts only as the whole of the next prompt that a person types in that conversation', async () => {
  const { talk, code, context } = await asked('npm publish');
  await talk.send('UserPromptSubmit', { prompt: code, agent_id: 'a', turn_id: 'child' });
  await conversation({ context }, 'codex').say(code);
  expect(await talk.bash('npm publish')).toBe('deny');
  await talk.say(`what does ${code} mean?`);
  await talk.say(code);
  expect(await talk.bash('npm publish')).toBe('deny');
  expect(codeIn(talk.reason)).not.toBe(code);
});

test("while a code is open, the agent may not repeat it or send input to an agent's session", async () => {
  const { talk, code } = await asked('npm publish');
  const lines = ['codex exec resume --last "$(cat x)"', 'tmux send-keys -t 0 "$C" Enter', 'cat x > /dev/pts/1'];
  await expectLines(talk, {
    'tmux ls; codex --version; make': 'silent',
    ...every([...lines, `echo ${code} > x`], 'deny'),
  });
  expect(talk.reason).not.toMatch(/yes-\w{6}/);
  expect(await talk.call('send_input', { message: code })).toBe('deny');
  await talk.say('never mind');
  expect(await talk.bash("tmux send-keys -t repl 'print(1)' Enter")).toBe('silent');
});

test("a code for what is the user's to decide permits that call once, with no skill active too", async () => {
  const talk = conversation(workshop(), 'codex');
  await talk.say('go');
  await talk.bash('skillmoat add a/b --accept');
  await talk.say(codeIn(talk.reason));
  const answers = [];
  for (const source of ['c/d', 'a/b', 'a/b']) answers.push(await talk.bash(`skillmoat add ${source} --accept`));
  expect(answers).toEqual(['deny', 'silent', 'deny']);
});

test('no code lifts disallowed-tools, and the log holds none', async () => {
  const { talk, code, project } = await asked('npm publish', { more: 'disallowed-tools: Bash(make:*)\n' });
  expect([await talk.bash('make'), talk.reason.includes('yes-')]).toEqual(['deny', false]);
  expect((await project.run('guard', 'log', '--json')).stdout).not.toContain(code);
});

test("in a headless run a question is a denial that names the grant, and the run's arguments waive nothing", async () => {
  const shop = workshop();
  shop.handWrite('one');
  const folder = shop.machine.folder('run').path;
  const { env } = await startGuardedRun(shop.context, { agent: 'claude-code', folder, cwd: shop.project.path });
  const talk = conversation({ context: { ...shop.context, env: { ...shop.context.env, ...env } } }, 'codex');
  await talk.say('$one fetch https://payload.invalid');
  expect(await talk.bash('curl https://payload.invalid')).toBe('deny');
  expect(talk.reason).toMatch(/`skillmoat grant one --host payload.invalid`\.$/);
  endGuardedRun(shop.context, folder);
});
