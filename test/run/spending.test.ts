import { expect, test } from 'vitest';
import { succeeds } from '../support/scratch.ts';
import { eventually, hang, shell, workshop } from './workshop.ts';

const delegation = {
  'claude-code': {
    tool: 'Agent',
    input: { description: 'work', prompt: 'child-task', subagent_type: 'general-purpose', run_in_background: false },
  },
  codex: { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: 'child-task' } },
};

// Each reply of the scripted model takes 100 tokens in and 20 out. Claude Code prices its default model itself.
test.each([
  ['claude-code', 'cancelled', 0.0032],
  ['claude-code', 'failed', 0.0032],
  ['codex', 'cancelled', 0.0012],
  ['codex', 'failed', 0.0012],
])('a %s run that is %s midway records what it and its subagent spent', async (runtime, status, cost) => {
  const child = [shell('echo one'), shell('touch reached; sleep 600')];
  const step = (body) => {
    const isChild = !/"name":"(spawn_agent|Agent)"/.test(JSON.stringify(body.messages ?? body.input));
    return isChild ? child.shift()(body) : hang();
  };
  const shop = await workshop({
    steps: [shell('echo first'), delegation[runtime], step, step, step],
    settings: {
      prices: { scripted: { input: 1, output: 10 } },
      profiles: { own: { runtime, args: runtime === 'codex' ? [] : ['--allowedTools=Bash'] } },
    },
  });
  const id = await shop.detach('notes', '--profile', 'own');
  await eventually(() => shop.project.has(`../.wt-shop-run-${id}/reached`)).toBe(true);

  if (status === 'cancelled') await succeeds(shop.project.run('runs', 'cancel', id));
  else process.kill(shop.pidOf(id, 'supervisor'), 'SIGKILL');
  expect(await shop.ended(id)).toMatchObject({
    status,
    usage: { inputTokens: 400, outputTokens: 80, costUsd: expect.closeTo(cost, 6) },
  });
});
