import { expect, test } from 'vitest';
import { csvLines } from '../../src/server/http/csv.ts';

async function csvOf(...cells) {
  let text = '';
  for await (const line of csvLines({ value: (cell) => cell }, cells)) text += line;
  return text;
}

test('a table has a byte order mark, a heading, quoted text and bare numbers', async () => {
  expect(await csvOf('say "hé",\nthen go', -1.5, true, null)).toBe(
    '\ufeff"value"\r\n"say ""hé"",\nthen go"\r\n-1.5\r\ntrue\r\n\r\n',
  );
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '  =1', '\tx', '\rx', '＝1'])('%j is no formula', async (text) => {
  expect(await csvOf(text)).toContain(`\r\n"'${text}"\r\n`);
});
