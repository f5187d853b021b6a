import { expect, test } from 'vitest';
import { claudeSetup } from '../../src/agents/claude-code/setup.ts';
import { codexStream } from '../../src/agents/codex/stream.ts';
import { searchText } from '../../src/eval/grading/checks.ts';
import { readGrades } from '../../src/eval/grading/question.ts';
import { differenceEstimate, rateEstimate } from '../../src/eval/results/statistics.ts';
import { graded } from './lab.ts';

test("the intervals are those of Newcombe's worked example, 56 of 70 against 48 of 80", () => {
  const [a, b] = [rateEstimate(56 / 70, 70), rateEstimate(48 / 80, 80)];
  const { low, high } = differenceEstimate(a, b);
  expect([low, high].map((bound) => bound.toFixed(4))).toEqual(['0.0524', '0.3339']);
  expect(rateEstimate(0, 10)).toEqual({ value: 0, low: 0, high: expect.closeTo(0.2775, 3) });
});

test.each([
  ['a quote with other marks and spacing', graded([true, 'the "total" is 42']).text, true],
  ['a quote with a gap, in a fence', `\`\`\`json\n${graded([true, 'The ... is 42']).text}\n\`\`\``, true],
  ['a fail for lack of anything', graded([false, '']).text, false],
  ['a pass with no quote', graded([true, '']).text, null],
  ['a made-up quote', graded([true, 'The total is 43']).text, null],
  ['a fail with a made-up quote', graded([false, 'The total is 43']).text, null],
  ['a grade in words', graded(['yes', 'is 42']).text, null],
  ['prose', 'Looks good to me.', null],
])("a grader's reply with %s", (_name, reply, passed) => {
  expect(readGrades(reply, 1, 'Final answer:\nThe **total**\nis 42.')).toMatchObject([{ passed }]);
});

test('a pattern that never ends is an error', () => {
  const check = { kind: 'text', text: '', source: '(a+)+$', flags: '', file: undefined, wanted: false } as const;
  expect(searchText(check, `${'a'.repeat(60)}!`).passed).toBeNull();
});

test("an API's error in Codex is given in words, not as the body of its answer", () => {
  const failureOf = (message) => {
    const reader = codexStream({ skills: [], model: undefined, agentHome: '/nowhere', prices: {} });
    reader.hear(JSON.stringify({ type: 'turn.failed', error: { message } }));
    return reader.account().failure;
  };
  expect(failureOf('{"type":"error","error":{"code":400,"message":"out of credit"}}')).toBe('API error: out of credit');
  expect(failureOf('stream disconnected')).toBe('stream disconnected');
});

test("only an evaluation's run goes without the hooks between turns", async () => {
  const eventsOf = async (throwaway) => {
    const { args } = await claudeSetup.forRun(undefined, { launcher: '/hook', readable: [], throwaway } as never);
    return Object.keys(JSON.parse(args[1]).hooks);
  };
  const [usual, fewer] = [await eventsOf(false), await eventsOf(true)];
  expect(usual.filter((event) => !fewer.includes(event))).toEqual(['SessionStart', 'Stop', 'StopFailure']);
});
