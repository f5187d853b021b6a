import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { atMostAtOnce } from '../../src/sources/in-batches.ts';

it('runs no more than so many at once, in order, and frees the place of one that fails', async () => {
  const inTurn = atMostAtOnce(2);
  const started: number[] = [];
  let [running, most] = [0, 0];
  const action = async (index) => {
    started.push(index);
    most = Math.max(most, ++running);
    await nextTurn();
    running--;
    if (index < 2) throw new Error('failed');
  };
  const results = await Promise.allSettled([0, 1, 2, 3, 4].map((index) => inTurn(() => action(index))));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled', 'fulfilled', 'fulfilled']);
  expect([most, started]).toEqual([2, [0, 1, 2, 3, 4]]);
});
