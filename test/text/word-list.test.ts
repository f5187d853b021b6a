import { expect, it } from 'vitest';
import { isAmong } from '../../src/text/word-list.ts';

it('finds whole words only, in every short list', () => {
  const texts = [''];
  for (const text of texts) if (text.length < 5) texts.push(`${text}a`, `${text}b`, `${text} `);
  const wrong = texts.flatMap((list) =>
    ['', 'a', 'ab', 'aa']
      .filter((word) => isAmong(list, word) !== list.split(' ').includes(word))
      .map((word) => [list, word]),
  );
  expect(wrong).toEqual([]);
});
