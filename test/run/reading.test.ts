import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeStream } from '../../src/agents/claude-code/stream.ts';
import { codexStream } from '../../src/agents/codex/stream.ts';
import { lineCutter } from '../../src/files/lines.ts';
import { expectFiles, markExpected } from '../../src/run/expected-files.ts';
import { appendLog, readLog } from '../../src/run/log.ts';
import { maskAddedLines, secretMask } from '../../src/run/masks.ts';
import { judgeCost } from '../../src/run/plan/approval.ts';
import { capped } from '../../src/run/supervisor/open-run.ts';
import { mentionsIn } from '../../src/skill/mentions.ts';
import { scratch } from '../support/scratch.ts';

test.each([
  ['@pdf, then (@xlsx) and @pdf.', ['pdf', 'xlsx']],
  ['@kit:forms: do it', ['kit:forms']],
  ['mail ada@pdf.invalid or ada+x@pdf', []],
  ['see @src/pdf, @./pdf, @~/pdf, @notes.md and @types/node', []],
  ['keep `@override` and\n```\n@dataclass\n```', []],
  ['meet @ noon', []],
])('%j mentions %j', (task, names) => {
  expect(mentionsIn(task)).toEqual(names);
});

test('lines come out the same however the bytes are cut, and one that is too long is dropped alone', () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '€', '😀'), maxLength: 12 });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const cut = lineCutter(20);
      const heard = [];
      for (let at = 0; at < bytes.length; at += size) heard.push(...cut(bytes.subarray(at, at + size)));
      expect(heard).toEqual(lines.filter((text) => Buffer.byteLength(text) <= 20));
    }),
  );
});

test('capped text is a whole-character prefix within its size', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.nat(30), (whole, most) => {
      const { text, truncated } = capped(whole, most);
      expect(whole.startsWith(text) && Buffer.byteLength(text) <= most).toBe(true);
      expect(truncated).toBe(text !== whole);
    }),
  );
});

test('only the lines that a patch adds are masked, each line of a long secret too', () => {
  const file = (name, added) =>
    `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -1,2 +1,3 @@\n swordfish\n-swordfish\n${added}`;
  const mask = secretMask({ DB_PASSWORD: 'swordfish', DEPLOY_KEY: 'first-half\nsecond-half' });
  expect(
    maskAddedLines(file('a', '+first-half\n+second-half\n') + file('swordfish', '+++ swordfish\n+x\r\n'), mask),
  ).toBe(file('a', '+***\n+***\n') + file('swordfish', '+++ ***\n+x\r\n'));
});

test('a dump of the environment loses its passwords, those in addresses too, and nothing else', () => {
  const env = {
    DATABASE_URL: 'postgres://shop:postgres@db.invalid/shop',
    REDIS_URL: 'redis://:p@ss@cache.invalid:6379',
    DB_PASS: 'swordfish',
    GITHUB_PAT: 'made-up-value',
    PWD: '/srv/the-shop',
    SITE: 'https://shop.invalid:8443/@ada',
  };
  expect(secretMask(env)(Object.values(env).join(' '))).toBe(
    'postgres://shop:***@db.invalid/shop redis://:***@cache.invalid:6379 *** *** /srv/the-shop https://shop.invalid:8443/@ada',
  );
});

test('the log reads on past its largest entries', () => {
  const path = scratch().home.join('log');
  appendLog(path, Array(3).fill({ type: 'text', text: '\x01'.repeat(50_000) }));
  let [offset, entries] = [0, 0];
  for (let page; (page = readLog(path, offset)).entries.length > 0; offset = page.offset)
    entries += page.entries.length;
  expect(entries).toBe(3);
});

test("a message's tokens count once, also where subagents' lines come mixed", () => {
  const source = { skills: [], model: undefined, agentHome: scratch().home.path, prices: {} };
  const listener = claudeStream(source, 'a');
  for (const id of ['one', 'two', 'one', 'two'])
    listener.hear(JSON.stringify({ type: 'assistant', message: { id, usage: { input_tokens: 10 } } }));
  expect(listener.account().usage.inputTokens).toBe(20);
});

test('no event, however odd, breaks a listener', () => {
  const source = { skills: [], model: undefined, agentHome: scratch().home.path, prices: {} };
  const kinds = ['assistant', 'result', 'system', 'item.completed', 'item.started', 'turn.completed', 'turn.failed'];
  const fields = ['message', 'item', 'usage', 'modelUsage', 'errors', 'error', 'permission_denials', 'result'];
  fc.assert(
    fc.property(fc.constantFrom(...kinds), fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()), (type, rest) => {
      for (const listener of [claudeStream(source, 'a'), codexStream(source)]) {
        listener.hear(JSON.stringify({ type, ...rest }));
        listener.hear('{ torn');
        expect(listener.account().usage.inputTokens).toBeGreaterThanOrEqual(0);
      }
    }),
  );
});

const layers = (limits) =>
  Object.keys(limits).map((layer) => ({ layer, path: layer, autoApproveCostUsd: limits[layer] }));

test.each([
  [{}, undefined, true, false, undefined],
  [{}, 0.2, true, true, undefined],
  [{ user: 0.5 }, 0.2, true, false, 0.5],
  [{ user: 0.5, project: 0.3 }, 0.2, true, false, 0.3],
  [{ user: 0.5, project: 9 }, 0.6, true, true, undefined],
  [{ project: 9 }, 0.2, true, true, undefined],
  [{ user: 0.5 }, undefined, true, true, undefined],
  [{ user: 0.5 }, 0.2, false, true, undefined],
])(
  'under thresholds %j, an estimate of %s (can be capped: %s) asks: %s, with the cap %s',
  (limits, estimate, canCap, asks, cap) => {
    const { costQuestion, maxCostUsd } = judgeCost(layers(limits) as never, estimate, {
      canCap,
      maxCostUsd: undefined,
    });
    expect([costQuestion !== undefined, maxCostUsd]).toEqual([asks, cap]);
  },
);

test('an output with no path of its own marks the files that the report names', () => {
  const expected = expectFiles([{ name: 'path', type: 'string', required: true }], {});
  expect(markExpected(expected, ['a.md', 'b.md'], 'See b.md')).toEqual([
    { name: 'path', pattern: null, files: ['b.md'] },
  ]);
});
